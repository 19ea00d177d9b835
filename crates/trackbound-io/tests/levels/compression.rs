//! Draco and meshopt.

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{IndexEncoding, VertexEncoding, encode_index_buffer, encode_vertex_buffer};
use serde_json::json;

use crate::assert_floor;
use crate::model::{Model, SQUARE, UNIT, float_bytes};

const CORNERS: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// The square, with nothing but a Draco stream for its accessors.
pub fn draco_square() -> Model {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, SQUARE.len());
    positions.buffer_mut().write(0, &float_bytes(SQUARE.as_flattened()));
    let mut mesh = draco_core::Mesh::new();
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&CORNERS);
    let mut encoder = MeshEncoder::new();
    encoder.set_mesh(mesh);
    let mut stream = EncoderBuffer::new();
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();

    let mut model = Model::square();
    let extension = json!({ "bufferView": model.view(stream.data()), "attributes": { "POSITION": 0 } });
    model.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": extension });
    model.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    for accessor in 0..2 {
        model.json["accessors"][accessor].as_object_mut().unwrap().remove("bufferView");
    }
    model
}

/// The square, with both its buffer views in meshopt streams and a fallback buffer that holds nothing.
pub fn meshopt_square() -> Model {
    let workspace = &mut Workspace::default();
    let positions = float_bytes(SQUARE.as_flattened());
    let streams = [
        (encode_vertex_buffer(&positions, 4, 12, VertexEncoding::DEFAULT, workspace), "ATTRIBUTES", 4, 12),
        (encode_index_buffer(&CORNERS, IndexEncoding::default(), workspace), "TRIANGLES", 6, 2),
    ];
    let mut model = Model::square();
    let fallback = model.push("buffers", json!({ "byteLength": 60 }));
    for (view, (stream, mode, count, stride)) in streams.into_iter().enumerate() {
        let packed = model.view(&stream.unwrap());
        let mut extension = model.json["bufferViews"][packed].clone();
        extension["mode"] = mode.into();
        extension["count"] = count.into();
        extension["byteStride"] = stride.into();
        let extensions = json!({ "KHR_meshopt_compression": extension });
        model.json["bufferViews"][view] =
            json!({ "buffer": fallback, "byteLength": count * stride, "extensions": extensions });
    }
    model.json["accessors"][1]["componentType"] = 5123.into();
    model.json["extensionsRequired"] = json!(["KHR_meshopt_compression"]);
    model
}

#[test]
fn draco_and_meshopt_are_decoded() {
    assert_floor(&draco_square().level("").unwrap(), 1.0, UNIT);
    assert_floor(&meshopt_square().level("").unwrap(), 1.0, UNIT);
}

#[test]
fn another_compression_is_refused_by_name_with_the_cure() {
    let mut required = Model::square();
    required.json["extensionsRequired"] = json!(["ACME_mesh_compression"]);
    let mut unlisted = draco_square();
    unlisted.primitive()["extensions"] = json!({ "ACME_mesh_packing": {} });
    for model in [required, unlisted] {
        let cause = model.level("").unwrap_err().to_string();
        assert!(cause.contains("\"ACME_mesh_") && cause.contains("export with no compression"), "{cause}");
    }
}
