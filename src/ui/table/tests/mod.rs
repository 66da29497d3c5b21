mod flow;
mod keys;
mod pictures;
pub(in crate::ui) mod rig;
mod secrecy;
