// Copies one channel of a host's texture into the cutout at `job.data`, four texels to a word.

@compute @workgroup_size(THREADS)
fn copy_alpha(invocation: Invocation) {
    let word = thread_index(invocation);
    if CUTOUT_HEADER_WORDS + word >= job.count {
        return;
    }
    let cutout = load_cutout(job.data);
    var alphas = vec4f();
    for (var byte = 0u; byte < 4u; byte++) {
        let index = 4u * word + byte;
        let texel = min(vec2u(index % cutout.size.x, index / cutout.size.x), cutout.size - 1u);
        alphas[byte] = textureLoad(source, texel, 0)[cutout.channel];
    }
    cutouts[job.data + CUTOUT_HEADER_WORDS + word] = pack4x8unorm(alphas);
}
