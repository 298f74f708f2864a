// Skins and morphs vertices, and then fits a box around each cluster of them. A job lists, for each
// workgroup, a deformation and a block of its vertices or clusters.

fn store_vec3(at: u32, value: vec3f) {
    let bits = bitcast<vec3u>(value);
    geometry[at] = bits.x;
    geometry[at + 1u] = bits.y;
    geometry[at + 2u] = bits.z;
}

@compute @workgroup_size(THREADS)
fn pose_vertices(invocation: Invocation) {
    if workgroup_index(invocation) >= job.count {
        return;
    }
    let block = job.data + 2u * workgroup_index(invocation);
    let deformation = load_deformation(frame_data[block]);
    let mesh = load_mesh(deformation.mesh);
    let vertex = frame_data[block + 1u] * RUN + invocation.lane;
    if vertex >= mesh.vertices {
        return;
    }
    var position = load_vec3(deformation.mesh + mesh.positions + 3u * vertex);
    for (var morph = 0u; morph < deformation.morphs; morph++) {
        let weight = bitcast<f32>(frame_data[deformation.morph_weights + morph]);
        if weight != 0.0 {
            position += weight * load_vec3(deformation.mesh + mesh.morphs + 3u * (morph * mesh.vertices + vertex));
        }
    }
    if deformation.joints != NONE {
        let skin = deformation.mesh + mesh.skin + SKIN_WORDS * vertex;
        let morphed = vec4f(position, 1.0);
        position = vec3f();
        for (var influence = 0u; influence < 4u; influence++) {
            let joint = extractBits(geometry[skin + influence / 2u], 16u * (influence % 2u), 16u);
            let weight = bitcast<f32>(geometry[skin + 2u + influence]);
            position += weight * (morphed * load_rows(deformation.joints + 12u * joint));
        }
    }
    store_vec3(deformation.positions + 3u * vertex, position);
}

@compute @workgroup_size(THREADS)
fn bound_clusters(invocation: Invocation) {
    if workgroup_index(invocation) >= job.count {
        return;
    }
    let block = job.data + 2u * workgroup_index(invocation);
    let deformation = load_deformation(frame_data[block]);
    let level = load_level(deformation.mesh, 0u);
    let cluster = frame_data[block + 1u] * RUN + invocation.lane;
    if cluster * RUN >= level.triangles {
        return;
    }
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    for (var triangle = cluster * RUN; triangle < min((cluster + 1u) * RUN, level.triangles); triangle++) {
        let at = deformation.positions + 3u * load_corners(deformation.mesh + level.indices + 3u * triangle);
        let corners = array(load_vec3(at.x), load_vec3(at.y), load_vec3(at.z));
        low = min(min(low, corners[0]), min(corners[1], corners[2]));
        high = max(max(high, corners[0]), max(corners[1], corners[2]));
    }
    let at = deformation.positions + 3u * load_mesh(deformation.mesh).vertices + BOX_WORDS * cluster;
    store_vec3(at, (low + high) / 2.0);
    store_vec3(at + 3u, (high - low) / 2.0 + 0x1p-23f * max(abs(low), abs(high)));
}
