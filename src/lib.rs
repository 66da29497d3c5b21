//! Parlor, a game server that people reach with `ssh`.
