//! `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use crate::{
    Error,
    gltf::{accessor::normalized, document::Document, primitive::Unpacked, schema},
};

/// The decoder's corner tables and traversal state.
type FaceScratch = [u32; 24];

/// The stream has the last word on counts: encoders merge and split vertices, and not all of them
/// correct the accessors afterwards.
pub fn decode<'a>(
    document: &Document,
    primitive: &schema::Primitive,
    draco: &'a schema::Draco,
    place: &str,
) -> Result<Unpacked<'a>, Error> {
    let place = format!("{place}.extensions.KHR_draco_mesh_compression");
    let (bytes, _) = document.view(draco.buffer_view, &place)?;
    let room_bytes = document.room_bytes();
    let max_faces = room_bytes / size_of::<FaceScratch>() as u64;
    let limits = DecodeLimits::default()
        .with_max_faces(max_faces.min(document.limits.stored_triangles))
        .with_max_decoded_bytes(room_bytes);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .map_err(|error| document.invalid(&place, format!("cannot be decoded: {error}")))?;
    document.reserve::<u8>(bytes.len(), &place)?;

    let vertex_count = mesh.num_points();
    let mut unpacked = Unpacked { vertex_count, ..Unpacked::default() };
    for (name, &id) in &draco.attributes {
        let Some(&index) = primitive.attributes.get(name) else { continue };
        let place = format!("{place}.attributes.{name}");
        let width = document.width(index, &place)?;
        let attribute = u32::try_from(id).ok().and_then(|id| mesh.attribute_by_unique_id(id));
        let attribute = attribute
            .ok_or_else(|| document.invalid(&place, format!("the stream has no attribute {id}")))?;
        document.reserve::<f64>(vertex_count.saturating_mul(width), &place)?;
        let accessor = &document.root.accessors[index];
        let is_normalized = accessor.normalized && attribute.data_type().is_integral();
        let number = |stored: f32| match is_normalized {
            true => normalized(stored.into(), accessor.component_type),
            false => stored.into(),
        };
        let numbers = attribute.read_f32s(vertex_count, width).into_iter().map(number).collect();
        unpacked.attributes.insert(name, numbers);
    }
    document.reserve::<[f64; 3]>(mesh.num_faces(), &place)?;
    unpacked.corners = mesh.faces().iter().flatten().map(|point| point.0.into()).collect();
    Ok(unpacked)
}
