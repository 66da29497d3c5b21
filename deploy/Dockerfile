# Untested: this file has not yet been built.
#
#   docker build -f deploy/Dockerfile -t parlor .
#   docker run -d -p 2222:2222 -v parlor:/var/lib/parlor parlor

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --profile dist --locked --bin parlor

FROM debian:bookworm-slim
RUN useradd --system --uid 999 --home-dir /var/lib/parlor parlor \
    && install -d -o parlor -g parlor -m 0700 /var/lib/parlor
COPY --from=build /src/target/dist/parlor /usr/bin/parlor
USER parlor
ENV PARLOR_DIR=/var/lib/parlor PARLOR_LISTEN=0.0.0.0:2222
VOLUME /var/lib/parlor
EXPOSE 2222
ENTRYPOINT ["parlor"]
