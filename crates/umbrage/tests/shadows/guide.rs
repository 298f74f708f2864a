//! The shaders of the integration guide. Its Rust is compiled as a documentation test.

use umbrage::{ScreenMask, Slots};

use crate::host::{Stage, config, gpu};

#[test]
fn the_guides_shaders_compile_behind_the_text_that_it_names() {
    let shadows = Stage::empty(config()).shadows;
    let slots = Slots { group: 1, first_binding: 0 };
    let preludes =
        [shadows.wgsl(slots), shadows.wgsl(slots), ScreenMask::wgsl(slots), shadows.batch_wgsl()];
    let blocks: Vec<_> =
        include_str!("../../../../docs/integration.md").split("```wgsl").skip(1).collect();
    assert_eq!(blocks.len(), preludes.len());
    for (prelude, block) in preludes.into_iter().zip(blocks) {
        let (shader, _) = block.split_once("```").unwrap();
        assert!(naga::front::wgsl::parse_str(shader).is_err(), "it does not use the library");
        gpu().module(&(prelude + shader));
    }
}
