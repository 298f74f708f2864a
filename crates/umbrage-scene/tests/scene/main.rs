//! Tests of loading and animating scenes, through the public interface.

mod animation;
mod builtin;
#[cfg(feature = "decoders")]
mod compressed;
mod damage;
mod exporters;
mod file;
mod limits;
mod loading;
mod mutation;
mod random;
mod specification;
mod staging;
