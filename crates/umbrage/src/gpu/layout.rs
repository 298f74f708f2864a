//! Structs and constants that are written once, in Rust, and declared to WGSL from there.

use glam::{IVec2, IVec3, IVec4, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// A type that exists in WGSL too.
pub trait Wgsl {
    /// Its WGSL spelling.
    fn name() -> String;

    /// An expression that reads it from the word array `words` at `at + offset_words`.
    fn load(words: &str, offset_words: usize) -> String;
}

/// A counter that shaders update atomically.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Atomic(pub u32);

macro_rules! scalars {
    ($($rust:ty => $wgsl:literal),*) => {$(
        impl Wgsl for $rust {
            fn name() -> String {
                $wgsl.into()
            }

            fn load(words: &str, offset_words: usize) -> String {
                format!("bitcast<{}>({words}[at + {offset_words}u])", $wgsl)
            }
        }
    )*};
}
scalars!(u32 => "u32", i32 => "i32", f32 => "f32", Atomic => "atomic<u32>");

fn load_sequence<Whole: Wgsl, Part: Wgsl>(words: &str, offset_words: usize) -> String {
    let parts: Vec<_> = (0..words_of::<Whole>())
        .step_by(words_of::<Part>())
        .map(|part| Part::load(words, offset_words + part))
        .collect();
    format!("{}({})", Whole::name(), parts.join(", "))
}

macro_rules! sequences {
    ($($rust:ty => $wgsl:literal of $part:ty),*) => {$(
        impl Wgsl for $rust {
            fn name() -> String {
                $wgsl.into()
            }

            fn load(words: &str, offset_words: usize) -> String {
                load_sequence::<Self, $part>(words, offset_words)
            }
        }
    )*};
}
sequences!(
    Vec2 => "vec2f" of f32, Vec3 => "vec3f" of f32, Vec4 => "vec4f" of f32,
    IVec2 => "vec2i" of i32, IVec3 => "vec3i" of i32, IVec4 => "vec4i" of i32,
    UVec2 => "vec2u" of u32, UVec3 => "vec3u" of u32, UVec4 => "vec4u" of u32,
    Mat4 => "mat4x4f" of Vec4, Rows => "mat3x4f" of Vec4
);

/// The three rows of an affine map. WGSL applies it as `vec4(point, 1) * rows`.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Rows(pub [Vec4; 3]);

impl From<Mat4> for Rows {
    fn from(matrix: Mat4) -> Self {
        Self([0, 1, 2].map(|row| matrix.row(row)))
    }
}

impl<T: Wgsl, const N: usize> Wgsl for [T; N] {
    fn name() -> String {
        format!("array<{}, {N}>", T::name())
    }

    fn load(words: &str, offset_words: usize) -> String {
        load_sequence::<Self, T>(words, offset_words)
    }
}

pub const fn words_of<T>() -> usize {
    size_of::<T>() / 4
}

/// Declares `fn {function}(at: u32) -> T`, which reads a `T` out of the word array `words`.
pub fn loader<T: Wgsl>(function: &str, words: &str) -> String {
    format!("fn {function}(at: u32) -> {} {{ return {}; }}\n", T::name(), T::load(words, 0))
}

/// Declares `fn {function}(quads: array<vec4u, N>) -> T`. Some drivers load a struct one field at a time.
pub fn unpacker<T: Wgsl>(function: &str) -> String {
    let (count, name, fields) = (words_of::<T>(), T::name(), T::load("words", 0));
    let words: Vec<_> =
        (0..count).map(|word| format!("quads[{}][{}]", word / 4, word % 4)).collect();
    format!(
        "fn {function}(quads: array<vec4u, {}>) -> {name} {{ const at = 0u; let words = array({}); return {fields}; }}\n",
        count / 4,
        words.join(", ")
    )
}

/// Defines `#[repr(C)]` structs and constants, and a function `declarations` that spells them in WGSL.
/// Struct names take `$prefix`, and constant names its upper-case form.
macro_rules! shared_with_wgsl {
    (
        prefix $prefix:literal, $constant_prefix:literal;
        constants { $($(#[$constant_doc:meta])* $constant:ident: $constant_type:ty = $value:expr;)* }
        $($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*
    ) => {
        $($(#[$constant_doc])* pub const $constant: $constant_type = $value;)*

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

            impl Default for $name {
                fn default() -> Self {
                    bytemuck::Zeroable::zeroed()
                }
            }

            impl $crate::gpu::layout::Wgsl for $name {
                fn name() -> String {
                    concat!($prefix, stringify!($name)).into()
                }

                fn load(words: &str, offset_words: usize) -> String {
                    let fields = [$(<$type>::load(words, offset_words + std::mem::offset_of!($name, $field) / 4)),*];
                    format!("{}({})", Self::name(), fields.join(", "))
                }
            }
        )*

        pub fn declarations() -> String {
            use $crate::gpu::layout::Wgsl;
            let mut text = String::new();
            $(text += &format!(
                "const {}{}: {} = {:?};\n", $constant_prefix, stringify!($constant), <$constant_type>::name(), $constant
            );)*
            $(
                let fields = [$(format!("{}: {}", stringify!($field), <$type>::name())),*];
                text += &format!("struct {} {{ {} }}\n", $name::name(), fields.join(", "));
            )*
            text
        }

        #[test]
        fn rust_and_wgsl_agree_on_layouts() {
            use $crate::gpu::layout::Wgsl;
            let module = naga::front::wgsl::parse_str(&$crate::shaders::declarations()).unwrap();
            $(
                let (_, found) = module.types.iter().find(|(_, ty)| ty.name == Some($name::name())).unwrap();
                let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("not a struct") };
                let offsets: Vec<_> = members.iter().map(|member| member.offset as usize).collect();
                assert_eq!(offsets, [$(std::mem::offset_of!($name, $field)),*], stringify!($name));
                assert_eq!(*span as usize, size_of::<$name>(), stringify!($name));
            )*
        }
    };
}
pub(crate) use shared_with_wgsl;
