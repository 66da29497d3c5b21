mod flow;
mod keys;
mod looks;
pub(in crate::ui) mod rig;
mod secrecy;
