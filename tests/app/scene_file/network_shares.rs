//! Whether a scene may name a network share. It is decided by the text of the paths, so no server is needed.

use raypick::app::scene_file::NetworkShares;
use serde_json::json;

use crate::helpers::folder::Folder;
use crate::support::run;

/// The servers that the user would be asked about.
fn servers_asked_about(shares: &NetworkShares, scene_folder: &str, paths: &[&str]) -> Vec<String> {
    let needed = shares.check(&[scene_folder.to_owned()], paths.iter().copied()).err();
    needed.into_iter().flat_map(|needed| needed.servers).collect()
}

#[test]
fn every_spelling_of_another_server_needs_consent_and_the_scene_s_own_does_not() {
    let no_consent = NetworkShares::default();
    for path in ["//nas/art/m.glb", r"\\NAS\art\m.glb", r"/\nas\art/m.glb", r"\/nas/art/m.glb"] {
        for elsewhere in [r"C:\work", "/home/me", r"\\nas2\art", r"\\?\C:\nas"] {
            assert_eq!(
                servers_asked_about(&no_consent, elsewhere, &[path]),
                ["nas"],
                "{path} from {elsewhere}"
            );
        }
        for on_the_server in [r"\\nas\art\levels", r"\\Nas\other", r"\\?\UNC\nas\art"] {
            assert_eq!(
                servers_asked_about(&no_consent, on_the_server, &[path]),
                [""; 0],
                "{path} from {on_the_server}"
            );
        }
    }
    let local = ["m.glb", "../nas/m.glb", "/nas/art/m.glb", r"D:\art\m.glb", "builtin:knot"];
    assert_eq!(servers_asked_about(&no_consent, r"C:\work", &local), [""; 0]);
}

#[test]
fn consent_is_for_one_server() {
    let paths = ["//nas/art/m.glb", "//nas@8080/art/m.glb", "//other/art/m.glb"];
    let agreed = NetworkShares::On(["nas".to_owned()].into());
    assert_eq!(servers_asked_about(&agreed, r"C:\work", &paths), ["nas@8080", "other"]);
    assert_eq!(servers_asked_about(&NetworkShares::Anywhere, r"C:\work", &paths), [""; 0]);
}

#[test]
fn a_command_refuses_before_it_opens_any_model() {
    let folder = Folder::new();
    let model = |path: &str| json!({"shape": "model", "path": path});
    let scene =
        json!({"version": 3, "objects": [model("gone.obj"), model("//nas.invalid/art/m.obj")]});
    let info = run(&["info", folder.write("s.json", scene.to_string()).to_str().unwrap()], "");
    info.assert_refused(r#"the server "nas.invalid""#);
    info.assert_refused("--allow-shares");
}

/// On Unix, a path that starts with two slashes looks like a share but is local, so no server is needed.
#[cfg(unix)]
#[test]
fn a_command_opens_a_share_when_it_is_allowed() {
    let folder = Folder::new();
    let model = folder.write("m.obj", crate::helpers::folder::cubes(&["a"]));
    let model = json!({"shape": "model", "path": format!("/{}", model.display())});
    let scene = folder.write("s.json", json!({"version": 3, "objects": [model]}).to_string());
    let info =
        |flags: &[&str]| run(&[&["info", "--json", scene.to_str().unwrap()], flags].concat(), "");
    info(&[]).assert_refused("--allow-shares");
    assert_eq!(info(&["--allow-shares"]).json()[0]["triangles"], 12);
}

/// The canonical path of such a folder has one slash, and so names no server, as if the share led elsewhere.
#[cfg(unix)]
#[test]
fn a_scene_needs_no_consent_for_the_server_that_it_was_opened_from() {
    let folder = Folder::new();
    let model = folder.write("m.obj", crate::helpers::folder::cubes(&["a"]));
    let model = json!({"shape": "model", "path": format!("/{}", model.display())});
    let scene = folder.write("s.json", json!({"version": 3, "objects": [model]}).to_string());
    let info = run(&["info", "--json", &format!("/{}", scene.display())], "");
    assert_eq!(info.stderr, "");
    assert_eq!(info.json()[0]["triangles"], 12);
}
