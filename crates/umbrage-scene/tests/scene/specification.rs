//! Random rigs against the glTF specification's formulas, written out here apart from the loader.

use glam::{DMat4, DVec3, DVec4, Vec3, Vec4};
use serde_json::json;

use crate::{
    file::{File, vertex},
    random::Random,
};

const KEYS_S: [f32; 3] = [0.5, 1.25, 3.0];
const JOINTS: usize = 3;

/// The keys of one property, each as an in-tangent, a value and an out-tangent.
struct Curve {
    interpolation: &'static str,
    is_rotation: bool,
    keys: [[[f32; 4]; 3]; 3],
}

impl Curve {
    /// Adds a random channel to the file's one clip. `width` numbers of each element are stored.
    fn add(file: &mut File, node: usize, path: &str, width: usize, random: &mut Random) -> Self {
        let interpolation = ["STEP", "LINEAR", "CUBICSPLINE"][random.below(3)];
        let is_rotation = path == "rotation";
        let keys = [(); 3].map(|()| {
            let value = Vec4::from(random.signed());
            let value = if is_rotation { value.normalize() } else { value + 1.5 };
            [random.signed(), value.into(), random.signed()]
        });
        let parts = if interpolation == "CUBICSPLINE" { 0..3 } else { 1..2 };
        let elements = keys.iter().flat_map(|key| &key[parts.clone()]);
        let numbers: Vec<f32> = elements.flat_map(|element| element[..width].to_vec()).collect();
        let output = match width {
            3 => file.floats::<3>(numbers.as_chunks().0),
            4 => file.floats::<4>(numbers.as_chunks().0),
            _ => file.floats::<1>(numbers.as_chunks().0),
        };
        let input = file.floats(&KEYS_S.map(|time_s| [time_s]));
        let clip = &mut file.json["animations"][0];
        let sampler = clip["samplers"].as_array().unwrap().len();
        let mut push = |list: &str, item| clip[list].as_array_mut().unwrap().push(item);
        push("samplers", json!({"input": input, "output": output, "interpolation": interpolation}));
        push("channels", json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        Self { interpolation, is_rotation, keys }
    }

    /// Appendix C, for a time before the last key.
    fn at(&self, time_s: f64) -> DVec4 {
        let k = usize::from(time_s >= KEYS_S[1].into());
        let [_, from, out] = self.keys[k].map(|it| Vec4::from(it).as_dvec4());
        let [into, to, _] = self.keys[k + 1].map(|it| Vec4::from(it).as_dvec4());
        let span_s = f64::from(KEYS_S[k + 1] - KEYS_S[k]);
        let t = ((time_s - f64::from(KEYS_S[k])) / span_s).max(0.0);
        let value = match self.interpolation {
            "STEP" => from,
            "LINEAR" if self.is_rotation => {
                let (angle, sign) = (from.dot(to).abs().acos(), from.dot(to).signum());
                ((angle * (1.0 - t)).sin() * from + sign * (angle * t).sin() * to) / angle.sin()
            }
            "LINEAR" => (1.0 - t) * from + t * to,
            _ => {
                let (t2, t3) = (t * t, t * t * t);
                (2.0 * t3 - 3.0 * t2 + 1.0) * from
                    + span_s * (t3 - 2.0 * t2 + t) * out
                    + (-2.0 * t3 + 3.0 * t2) * to
                    + span_s * (t3 - t2) * into
            }
        };
        if self.is_rotation { value.normalize() } else { value }
    }
}

/// Scaled, then turned, then moved.
fn to_parent([translation, rotation, scale]: &[Curve; 3], point: DVec3, time_s: f64) -> DVec3 {
    let (point, turn) = (point * scale.at(time_s).truncate(), rotation.at(time_s));
    let axis = turn.truncate();
    point + 2.0 * axis.cross(axis.cross(point) + turn.w * point) + translation.at(time_s).truncate()
}

#[test]
fn random_rigs_pose_as_the_specification_says() {
    let random = &mut Random(7);
    for round in 0..40 {
        // A chain of joints that ends in the plain mesh, and the skinned one, whose place is void.
        let mut file = File::triangle();
        file.json["scenes"][0]["nodes"] = json!([0, JOINTS]);
        file.json["nodes"] = json!([
            {"children": [1]}, {"children": [2]}, {"mesh": 0},
            {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
        ]);
        file.json["animations"] = json!([{"samplers": [], "channels": []}]);
        let joints: [_; JOINTS] = std::array::from_fn(|node| {
            [("translation", 3), ("rotation", 4), ("scale", 3)]
                .map(|(path, width)| Curve::add(&mut file, node, path, width, random))
        });
        let morph = Curve::add(&mut file, JOINTS, "weights", 2, random);
        let offsets = [(); 2].map(|()| [(); 3].map(|()| random.signed::<3>()));
        file.primitive()["targets"] =
            offsets.iter().map(|target| json!({"POSITION": file.floats(target)})).collect();
        let binds = [(); JOINTS].map(|()| {
            let [angle_rad, x, y, z] = random.signed().map(f64::from);
            DMat4::from_translation(DVec3::new(x, y, z)) * DMat4::from_rotation_x(angle_rad)
        });
        let matrices = file.floats(&binds.map(|matrix| matrix.as_mat4().to_cols_array()));
        file.json["skins"] = json!([{"joints": [0, 1, 2], "inverseBindMatrices": matrices}]);
        let shares = [[0.5, 0.25, 0.25, 0.0], [0.0, 1.0, 0.0, 0.0], [0.125, 0.0, 0.875, 0.0]];
        file.primitive()["attributes"]["JOINTS_0"] = file.bytes(&[[0, 1, 2, 0]; 3]).into();
        file.primitive()["attributes"]["WEIGHTS_0"] = file.floats(&shares).into();

        let mut scene = file.load().unwrap();
        for time_s in [0.2, 0.5, 0.9, 1.25, 2.0, 2.99] {
            scene.set_time(time_s);
            let to_world = |joint: usize, point| {
                joints[..=joint].iter().rfold(point, |point, it| to_parent(it, point, time_s))
            };
            for (corner, &rest) in DVec3::AXES.iter().enumerate() {
                let offset = |target: usize| Vec3::from(offsets[target][corner]).as_dvec3();
                let weights = morph.at(time_s);
                let morphed = rest + weights.x * offset(0) + weights.y * offset(1);
                let pull = |joint: usize| {
                    let in_joint = binds[joint].transform_point3(morphed);
                    f64::from(shares[corner][joint]) * to_world(joint, in_joint)
                };
                let expected = [to_world(JOINTS - 1, rest), (0..JOINTS).map(pull).sum()];
                for (instance, expected) in expected.into_iter().enumerate() {
                    let found = vertex(&scene, instance, corner);
                    let is_near = found.abs_diff_eq(expected, 1e-4);
                    assert!(is_near, "round {round} at {time_s} s: {found} is not {expected}");
                }
            }
        }
    }
}
