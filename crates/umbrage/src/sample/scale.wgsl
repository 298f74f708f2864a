// How large a texel is at a receiver.

// The receiver's own depth there, and what moving one texel towards the light adds to it.
struct UmbrageScale {
    depth: f32,
    depth_per_texel: f32,
    world_per_texel: f32,
}

// For a face that is `face_texels` wide without its border.
fn umbrage_lamp_scale(receiver: UmbrageReceiver, face_texels: f32, depth_at_one: f32) -> UmbrageScale {
    let tangent = 2.0 / (receiver.zoom * face_texels);
    let depth = depth_at_one / receiver.position.z;
    return UmbrageScale(depth, tangent * depth, tangent * receiver.position.z);
}

fn umbrage_page_scale(receiver: UmbrageReceiver, level: i32) -> UmbrageScale {
    let size = umbrage_two_to(level - UMBRAGE_UNIT_LEVEL);
    if receiver.is_lamp {
        return umbrage_lamp_scale(receiver, f32(umbrage_frame.page_texels) / size, 1.0);
    }
    return UmbrageScale(receiver.position.z / size * f32(UMBRAGE_DEPTH_STEPS), f32(UMBRAGE_DEPTH_STEPS), size);
}
