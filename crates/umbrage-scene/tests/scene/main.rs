//! Tests of loading and animating scenes, through the public interface.

mod animation;
mod builtin;
mod damage;
mod file;
mod loading;
