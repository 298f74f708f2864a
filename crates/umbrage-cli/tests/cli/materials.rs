//! Shadows through glTF's alpha modes.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::stage::{ARGUMENTS, Stage};

/// The roof is 64 pixels wide, and its shadow lies right beside it.
const LARGE: &str = "stage.glb --size 256x256 --sun 1,-1,0 --filter hard --settings fine.toml";
const ROOF_START: u32 = 96;
const ROOF_PIXELS: u32 = 64;
/// The texels along the edges of holes may fall either way.
const MOST_UNLIKE: f64 = 0.04;

/// Two sets of coordinates for the square's corners, and their colours.
const ATTRIBUTES: [[f32; 8]; 4] = [
    [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0],
    [1.4, -0.3, -0.4, -0.3, -0.4, 1.5, 1.4, 1.5],
    [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0],
    [1.0, 1.0, 1.0, 0.3, 1.0, 1.0, 1.0, 0.3],
];

const ALPHAS: [[u8; 3]; 2] = [[255, 0, 150], [0, 255, 150]];

/// A red roof with a texture of clear, dim and solid texels.
fn stencil() -> Stage {
    let mut stage = Stage::new().with_alpha(1, "MASK", 1.0);
    stage.push("buffers", json!({"uri": "attributes.bin", "byteLength": 128}));
    stage.push("bufferViews", json!({"buffer": 1, "byteLength": 128}));
    for (offset, kind) in [(0, "VEC2"), (32, "VEC2"), (64, "VEC4")] {
        stage.push(
            "accessors",
            json!({"bufferView": 1, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind}),
        );
    }
    let json = &mut stage.json;
    json["meshes"][1]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "TEXCOORD_0": 4, "TEXCOORD_1": 5});
    json["images"] = json!([{"uri": "holes.png"}]);
    json["samplers"] = json!([{"magFilter": 9728}]);
    json["textures"] = json!([{"source": 0, "sampler": 0}]);
    surface(json)["baseColorFactor"] = json!([1, 0, 0, 1]);
    surface(json)["baseColorTexture"] = json!({"index": 0});
    stage
}

fn surface(json: &mut Value) -> &mut Value {
    &mut json["materials"][1]["pbrMetallicRoughness"]
}

/// For each of the roof's pixels: whether it is seen, and whether its shadow is.
fn roof_and_shadow(stage: &Stage) -> [Vec<bool>; 2] {
    let holes =
        RgbaImage::from_fn(3, 2, |x, y| Rgba([255, 255, 255, ALPHAS[y as usize][x as usize]]));
    let mut png = Cursor::new(vec![]);
    holes.write_to(&mut png, ImageFormat::Png).unwrap();
    let sandbox = (stage.sandbox())
        .with_file("fine.toml", "budget_mib = 16\ndetail_bias = -1.5")
        .with_file("holes.png", png.into_inner())
        .with_file("attributes.bin", bytemuck::bytes_of(&ATTRIBUTES));
    sandbox.run(&format!("render {LARGE} --samples 1 -o lit.png"));
    let (lit, mask) = (sandbox.picture("lit.png").into_rgb8(), sandbox.mask(LARGE));
    let pixels = || {
        (0..ROOF_PIXELS.pow(2))
            .map(|i| (ROOF_START + i % ROOF_PIXELS, ROOF_START + i / ROOF_PIXELS))
    };
    [
        pixels().map(|pixel| lit[pixel][0] / 2 > lit[pixel][2]).collect(),
        pixels().map(|(x, y)| mask[(x + ROOF_PIXELS, y)][0] < 128).collect(),
    ]
}

/// Whether the glTF specification keeps a pixel of the roof, after that many of the changes below.
fn is_kept(pixel: u32, changes: usize) -> bool {
    let [x, z] = [pixel % ROOF_PIXELS, pixel / ROOF_PIXELS]
        .map(|step| (f64::from(step) + 0.5) / f64::from(ROOF_PIXELS));
    let (mut u, mut v) = if changes < 1 { (x, z) } else { (1.4 - 1.8 * z, 1.8 * x - 0.3) };
    if changes >= 3 {
        let (sin, cos) = 0.5_f64.sin_cos();
        (u, v) = (0.2 + cos * 0.7 * u + sin * 0.8 * v, 0.4 - sin * 0.7 * u + cos * 0.8 * v);
    }
    (u, v) = match changes {
        ..2 => (u.rem_euclid(1.0), v.rem_euclid(1.0)),
        _ => (1.0 - (u.rem_euclid(2.0) - 1.0).abs(), v.clamp(0.0, 0.99)),
    };
    let texel = f64::from(ALPHAS[(2.0 * v) as usize][(3.0 * u) as usize]) / 255.0;
    let factor = if changes < 4 { 1.0 } else { 0.8 };
    let vertex = if changes < 5 { 1.0 } else { 1.0 - 0.7 * x };
    texel * factor * vertex >= 0.5
}

#[test]
fn a_cutout_s_shadow_and_its_visible_holes_follow_the_specification() {
    type Change = fn(&mut Value);
    let changes: [(&str, Change); 6] = [
        ("plain", |_| {}),
        ("second UV set", |json| surface(json)["baseColorTexture"]["texCoord"] = json!(1)),
        ("wrap modes", |json| {
            json["samplers"][0] = json!({"magFilter": 9728, "wrapS": 33648, "wrapT": 33071})
        }),
        ("texture transform", |json| {
            let transform = json!({"offset": [0.2, 0.4], "rotation": 0.5, "scale": [0.7, 0.8]});
            surface(json)["baseColorTexture"]["extensions"] =
                json!({"KHR_texture_transform": transform});
        }),
        ("alpha factor", |json| surface(json)["baseColorFactor"][3] = json!(0.8)),
        ("vertex alpha", |json| {
            json["meshes"][1]["primitives"][0]["attributes"]["COLOR_0"] = json!(6)
        }),
    ];
    let share_unlike = |a: &[bool], b: &[bool]| {
        a.iter().zip(b).filter(|(a, b)| a != b).count() as f64 / a.len() as f64
    };
    let mut stage = stencil();
    // Each case's control is the shadow of the one before.
    let mut last_shadow = vec![true; ROOF_PIXELS.pow(2) as usize];
    for (count, (case, change)) in changes.into_iter().enumerate() {
        change(&mut stage.json);
        let [roof, shadow] = roof_and_shadow(&stage);
        let unlike = [&shadow, &last_shadow].map(|shadow| share_unlike(&roof, shadow));
        println!("{case}: {unlike:.3?}");
        assert!(unlike[0] <= MOST_UNLIKE && unlike[1] > 2.0 * MOST_UNLIKE, "{case}: {unlike:?}");
        let kept: Vec<_> = (0..ROOF_PIXELS.pow(2)).map(|pixel| is_kept(pixel, count)).collect();
        let wrong = [&roof, &shadow].map(|found| share_unlike(&kept, found));
        println!("{case}: against the specification {wrong:.4?}");
        assert!(wrong[0] <= 0.002 && wrong[1] <= MOST_UNLIKE, "{case}: {wrong:?}");
        last_shadow = shadow;
    }
}

#[test]
fn a_blended_roof_passes_one_minus_its_alpha_and_a_masked_one_all_or_nothing() {
    let blended = [0.0, 0.25, 0.5, 1.0].map(|alpha| ("BLEND", alpha, 1.0 - alpha));
    for (mode, alpha, expected) in
        blended.into_iter().chain([("MASK", 0.25, 1.0), ("MASK", 0.75, 0.0)])
    {
        let sandbox = Stage::new().with_alpha(1, mode, alpha).sandbox();
        let mask = sandbox.mask(ARGUMENTS);
        for pixel in (44..52).flat_map(|x| (28..36).map(move |y| (x, y))) {
            let visibility = f32::from(mask[pixel][0]) / 255.0;
            assert!((visibility - expected).abs() <= 0.1, "{mode}, alpha {alpha}: {visibility}");
        }
    }
}
