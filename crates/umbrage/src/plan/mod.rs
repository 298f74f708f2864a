//! Pure maths: no GPU object is created or read here.

pub mod bounds;
pub mod camera;
pub mod clipmap;
pub mod lamp;
pub mod lens;
pub mod maps;
pub mod partition;
pub mod pool;
pub mod position;
pub mod projection;
