// What `umbrage_displace` is given.
struct UmbrageVertex {
    // In the caster's local space, after skins and morphs.
    position: vec3f,
    // In plain f32, so it is coarse far from the world's origin.
    world_position: vec3f,
    world_from_local: mat3x3f,
    index: u32,
    phase: f32,
    parameters: array<vec4f, 4>,
}
