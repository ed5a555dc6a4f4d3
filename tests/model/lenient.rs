//! Files that bend their format's rules, but whose meaning is plain.

use raypick::glam::{Mat4, Vec3};
use raypick::model::{Format, Model};
use raypick::{Element, Ray, testing};
use serde_json::json;

use crate::gltf_file::{Gltf, U8, U32};
use crate::png_file::png;
use crate::{
    TRIANGLE, Triangle, assert_refused, assert_warns, colors, moved, names, open, parts, pick,
    triangles, try_open, warnings,
};

/// A text PLY with `header` after its vertices' x, y and z.
fn ply(vertex_count: usize, header: &str, body: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\nelement vertex {vertex_count}\n\
        property float x\nproperty float y\nproperty float z\n{header}end_header\n{body}"
    )
}

const ONE_FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";

/// The same faces as an OBJ, an STL and a PLY. Each face is the text of its corners' positions.
fn in_text_formats(faces: &[&[&str]]) -> [(&'static str, String); 3] {
    let mut obj = String::new();
    let mut stl = String::new();
    let mut ply_vertices = String::new();
    let mut ply_faces = String::new();
    let mut vertex_count = 0;
    for face in faces {
        let mut obj_face = "f".to_owned();
        stl += "facet normal 0 -1,#IND00 -nan(ind)\nouter loop\n";
        ply_faces += &face.len().to_string();
        for corner in *face {
            obj += &format!("v {corner}\n");
            stl += &format!("vertex {corner}\n");
            ply_vertices += &format!("{corner}\n");
            ply_faces += &format!(" {vertex_count}");
            vertex_count += 1;
            obj_face += &format!(" {vertex_count}");
        }
        obj += &format!("{obj_face}\n");
        stl += "endloop\nendfacet\n";
        ply_faces += "\n";
    }
    let face_header = ONE_FACE.replace('1', &faces.len().to_string());
    [
        ("m.obj", obj),
        ("m.stl", format!("solid\n{stl}endsolid\n")),
        ("m.ply", ply(vertex_count, &face_header, &(ply_vertices + &ply_faces))),
    ]
}

/// The number of the triangle that a ray down the z axis hits, if it starts above this corner of a `TRIANGLE`.
fn triangle_at(model: &Model, corner: [f32; 3]) -> Option<usize> {
    let ray = Ray::new(Vec3::from(corner) + Vec3::new(0.25, 0.25, 1.0), Vec3::NEG_Z).unwrap();
    Some(pick(model, &ray)?.triangle?.index)
}

/// The first part's transform, bounds and proxies, as text that can be compared.
fn bounds_and_proxies(model: &Model) -> String {
    let part = model.part(0).unwrap();
    let mesh = part.mesh();
    let proxies = testing::part_surface(part).fit(&mesh);
    format!("{:?} {:?} {proxies:?}", mesh.transform(), mesh.bounds())
}

#[test]
fn decimal_commas_read_as_points_do() {
    let expected = [[-1.5, 0.25, 0.0], [1.0, 0.125, 2.0], [-0.5, 15.0, 1.125]];
    let corners = ["-1,5 0,25 0", "1,000 1,25E-01 +2,0", "-,5 1,5e1 1,125"];
    for (name, file) in in_text_formats(&[&corners]) {
        let model = open(name, file);
        assert_eq!(triangles(&model), [expected], "{name}");
        assert_eq!(warnings(&model), [""; 0], "{name}");
    }
}

#[test]
fn an_obj_s_uvs_normals_and_colours_may_have_decimal_commas() {
    let obj = "mtllib m.mtl\nusemtl a\nv 0 0 0 1 0,2 1\nv 1 0 0\nv 0 1 0\nvt 0,25 0,5\nvn 0,0 0,0 -0,5\nf 1/1/1 2 3\n";
    let mtl = b"newmtl a\nKd 0,4 1,0 1,0\n";
    let model = try_open(&[("m.obj", obj.as_bytes()), ("m.mtl", mtl)]).unwrap();
    let vertex = model.part(0).unwrap().vertex(0).unwrap();
    assert_eq!(vertex.uv, Some([0.25, 0.5].into()));
    assert_eq!(vertex.normal, Some(Vec3::NEG_Z));
    assert_eq!(colors(&model), [[102, 51, 255]]);
}

#[test]
fn a_comma_that_may_separate_numbers_or_thousands_is_refused() {
    for (corner, cause) in [
        ("1,2,3", "no comma but a decimal one, found \"1,2,3\""),
        ("1, 2, 3", "no comma but a decimal one, found \"1,\""),
        ("1,000.5 0 0", "no comma but a decimal one"),
        ("1.000,5 0 0", "no comma but a decimal one"),
        ("1,000 0 0", "the comma in \"1,000\" may separate thousands"),
    ] {
        for corners in [["0.5 0 0", corner, "0 1 0"], [corner, "0.5 0 0", "0 1 0"]] {
            for (name, file) in in_text_formats(&[&corners]) {
                assert_refused(name, file, cause);
            }
        }
    }
    let file = ply(3, ONE_FACE, "0 0 0\n1 0 0\n0 1 0\n3 0 1,0 2\n");
    assert_refused("m.ply", file, "a whole number with no comma");
}

#[test]
fn a_ply_s_body_may_have_comments() {
    for comment in ["comment 1 2 3", "COMMENT", "obj_info x", "{ vertex list }", "// 1", "#1 2 3"] {
        let body = format!(
            "{comment}\n0 0 0 {comment}\n1 0 0\n{comment}\n0 1 0\n3 0 1 2 {comment}\n{comment}\n"
        );
        let model = open("m.ply", ply(3, ONE_FACE, &body));
        assert_eq!(triangles(&model), [TRIANGLE], "{comment}");
        assert_eq!(warnings(&model), [""; 0], "{comment}");
    }
    assert_refused("m.ply", ply(1, "", "comment and no row\n"), "cut short");
}

#[test]
fn a_face_with_a_corner_that_is_not_finite_is_skipped_however_that_is_spelt() {
    let good = ["5000 7 9", "5001 7 9", "5000 8 9"];
    let spellings = "nan -NaN -nan(ind) nan(snan) NaNQ 1.#QNAN 1.#QNAN0 -1.#IND -1.#IND00e+000 1.#SNAN \
        1.#INF -1,#INF00 1.#J inf -Infinity -∞ 1e39";
    for spelling in spellings.split_whitespace() {
        let corner = format!("0 {spelling} 0");
        let quad = ["-90 0 0", "90 0 0", &corner, "0 0 90"];
        let damaged = in_text_formats(&[&quad, &good, &quad[..3]]);
        for ((name, file), (_, clean)) in damaged.into_iter().zip(in_text_formats(&[&good])) {
            let model = open(name, file);
            assert_warns(&model, "2 faces with a NaN or infinite corner are skipped");
            assert_eq!(triangles(&model).len(), 4, "{name} {spelling}");
            assert_eq!(triangle_at(&model, [5000.0, 7.0, 9.0]), Some(2), "{name} {spelling}");
            assert_eq!(bounds_and_proxies(&model), bounds_and_proxies(&open(name, clean)));
        }
    }
}

#[test]
fn a_binary_stl_s_triangle_with_a_nan_corner_is_skipped() {
    let facet = |corners: Triangle| [&[0; 12], bytemuck::bytes_of(&corners), &[0; 2]].concat();
    let damaged = [[9.0; 3], [f32::NAN; 3], [-9.0; 3]];
    let file = [vec![0; 80], 2u32.to_le_bytes().into(), facet(damaged), facet(TRIANGLE)].concat();
    let model = open("m.stl", file);
    assert_warns(&model, "1 face with a NaN or infinite corner is skipped");
    assert_eq!(triangles(&model), [[TRIANGLE[0]; 3], TRIANGLE]);
}

#[test]
fn a_part_with_only_skipped_faces_keeps_its_number_and_moves_no_origin() {
    let good = "o good\nv 5000 0 0\nv 5001 0 0\nv 5000 1 0\nf -3 -2 -1\n";
    let model = open("m.obj", format!("o bad\nv nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n{good}"));
    let clean = open("m.obj", good);
    assert_eq!(names(&model), ["bad", "good"]);
    assert_eq!(parts(&model)[1], parts(&clean)[0]);
    assert_eq!(
        model.part(1).unwrap().mesh().transform(),
        clean.part(0).unwrap().mesh().transform()
    );
    assert!(!testing::part_surface(model.part(0).unwrap()).has_extent);
    let description = bounds_and_proxies(&model);
    assert!(!description.contains("NaN"), "{description}");
    assert!(!description.contains("inf"), "{description}");
}

#[test]
fn a_file_with_only_skipped_faces_is_refused_unless_it_has_lines() {
    for (name, file) in in_text_formats(&[&["0 0 0", "1 0 0", "0 nan 0"]]) {
        assert_refused(name, file, "nothing in it is usable");
    }
    let model = open("m.obj", "v nan 0 0\nv 4 0 0\nv 5 0 0\nf 1 2 3\nl 2 3\nf 1 2\n");
    assert_eq!(triangles(&model), [[[4.0, 0.0, 0.0]; 3]]);
    assert_eq!(testing::part_surface(model.part(0).unwrap()).geometry.counts().segments, 1);
    assert!(warnings(&model)[0].contains("line 6 is skipped"));
}

#[test]
fn a_gltf_s_skipped_triangle_stays_without_area_in_every_pose() {
    let mut file = Gltf::of(&[&[[f32::NAN; 3], [90.0; 3]][..], &TRIANGLE].concat());
    file.primitive()["indices"] =
        file.accessor(U32, &[0u32, 1, 2, 2, 3, 4].map(|index| [index])).into();
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor(U8, &[[0u8; 4]; 5]).into();
    file.primitive()["attributes"]["WEIGHTS_0"] = file.floats(&[[1.0, 0.0, 0.0, 0.0]; 5]).into();
    let binds = file.floats(&[Mat4::IDENTITY.to_cols_array()]);
    file.json["skins"] = json!([{"joints": [1], "inverseBindMatrices": binds}]);
    file.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {}]);
    let times = file.floats(&[[0.0], [1.0]]);
    let offsets = file.floats(&[[0.0; 3], [4.0, 0.0, 0.0]]);
    let deltas = file.floats(&[[f32::NAN; 3], [0.0; 3], [0.0; 3], [0.0; 3], [0.0; 3]]);
    file.primitive()["targets"] = json!([{"POSITION": deltas}]);
    file.json["animations"] = json!([{
        "samplers": [{"input": times, "output": offsets}, {"input": times, "output": times}],
        "channels": [
            {"sampler": 0, "target": {"node": 1, "path": "translation"}},
            {"sampler": 1, "target": {"node": 0, "path": "weights"}},
        ],
    }]);
    let model = open("m.glb", file.glb());
    assert_warns(&model, "1 face with a NaN or infinite corner is skipped");
    for time in [0.0, 1.0] {
        let posed = model.posed(0, time.into()).unwrap();
        let expected = moved(TRIANGLE, [4.0 * time, 0.0, 0.0]);
        assert_eq!(triangles(&posed), [[expected[0]; 3], expected]);
        assert_eq!(triangle_at(&posed, expected[0]), Some(1));
    }
}

#[test]
fn gaussian_splats_are_points_in_their_own_colours() {
    let header = "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n";
    let model = open("m.ply", ply(2, header, "0 0 0 1 -1 0.5\n1 0 0 9 -9 0\n"));
    let geometry = &testing::part_surface(model.part(0).unwrap()).geometry;
    let color = |index| geometry.ends(Element::Vertex(index)).unwrap()[0].color;
    assert_eq!(color(0), Some([199, 56, 163]));
    assert_eq!(color(1), Some([255, 0, 128]));
    assert_warns(&model, "Gaussian splats are shown as plain points");
}

#[test]
fn a_ply_s_texture_may_be_named_after_the_file() {
    let header = format!("comment TextureFile <this>_A.png\n{ONE_FACE}");
    let file = ply(3, &header, "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    let picture = png(1, &[[1, 2, 3]]);
    let model = try_open(&[("a.b c.ply", file.as_bytes()), ("a.b c_A.png", &picture)]).unwrap();
    assert_eq!(colors(&model), [[1, 2, 3]]);
    assert_eq!(warnings(&model), [""; 0]);

    let unnamed = Model::read(&file, Format::Ply, |_| Ok(picture.clone())).unwrap();
    assert_warns(&unnamed, "<this> stands for the PLY's file name");
}

#[test]
fn an_mtl_s_numbers_may_have_decimal_commas() {
    let obj = b"mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let model = try_open(&[("m.obj", obj), ("m.mtl", b"newmtl a\nd 0,5\n")]).unwrap();
    let geometry = &testing::model_surfaces(&model)[0].geometry;
    assert_eq!(geometry.material_of(0).unwrap().alpha, 0.5);
}

#[test]
fn a_uv_or_a_normal_that_is_no_list_of_numbers_is_skipped_with_a_warning() {
    for (line, about) in [("vt 0.5,0.5", "its vt lines"), ("vn 0 0", "its vn lines")] {
        let model = open("m.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{line}\nf 1 2 3\n"));
        assert_warns(&model, about);
        assert_eq!(triangles(&model), [TRIANGLE], "{line}");
    }
}
