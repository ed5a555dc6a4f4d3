//! Logs as programs really print them, and ones that cannot be read.

use serde_json::{Value, json};

use super::engine::plain;
use super::{answer, assert_says, diagnose, text};
use crate::support::{command, finish, run};

fn clean() -> String {
    let (engine, frames) = plain(&["aspect-ignored"], 4);
    engine.log(&frames)
}

/// The clean log, with a change to each click. It is given the line's number too.
fn edited(edit: impl Fn(usize, &mut Value)) -> String {
    let line = |(number, line): (usize, &str)| {
        let mut click = serde_json::from_str(line).unwrap();
        edit(number, &mut click);
        format!("{click}\n")
    };
    (1..).zip(clean().lines()).map(line).collect()
}

fn rearranged(matrix: &mut Value, place: fn(usize, usize) -> usize) {
    *matrix =
        json!([0, 1, 2, 3].map(|list| [0, 1, 2, 3].map(|at| matrix[place(list, at)].clone())));
}

#[track_caller]
fn assert_same(found: &Value) {
    let expected = answer(&clean(), &[]);
    assert_eq!(expected["mistakes"], json!(["aspect-ignored"]));
    for key in ["verdict", "mistakes", "also", "rays", "compared"] {
        assert_eq!(found[key], expected[key], "{key}");
    }
}

#[test]
fn other_output_is_skipped_and_counted() {
    let noise = "INFO loaded {3} meshes\n\n{\"fps\": 60}\n{ not JSON\n";
    let log = String::from_iter(
        clean().lines().map(|line| format!("{noise}[12:00:01] click {line} ok\n")),
    );
    let found = answer(&log, &[]);
    assert_same(&found);
    assert_eq!(found["skipped"], 12);
    assert_says(&text(&log, &[]), &["Skipped as other output: 12 lines", "Line "]);
}

#[test]
fn a_click_is_found_inside_a_loggers_own_json() {
    let wrapped = |wrap: &dyn Fn(&str) -> String| {
        String::from_iter(clean().lines().map(|line| wrap(line) + "\n"))
    };
    assert_same(&answer(&wrapped(&|line| format!(r#"{{"level": "info", "click": {line}}}"#)), &[]));
    assert_same(&answer(&wrapped(&|line| json!({"fields": {"message": line}}).to_string()), &[]));
    let deep = wrapped(&|line| r#"{"in":"#.repeat(10_000) + line + &"}".repeat(10_000));
    diagnose(&deep, &[]).assert_refused("line 1: a click is inside more than the limit of 8");
}

#[test]
fn every_encoding_and_line_end_reads_alike() {
    let utf16 = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let marked = format!("\u{feff}{}", clean().replace('\n', "\r\n"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clicks.txt");
    let listed = format!("[{}]", clean().trim_end().replace('\n', ",\n"));
    for bytes in
        [marked.clone().into(), utf16(marked), clean().replace('\n', "\r").into(), listed.into()]
    {
        std::fs::write(&path, &bytes).unwrap();
        assert_same(&run(&["diagnose", path.to_str().unwrap(), "--json"], "").json()[0]);
        assert_same(&finish(&mut command(&["diagnose", "-", "--json"]), bytes).json()[0]);
    }
}

#[test]
fn only_a_log_that_is_there_is_sent_to_diagnose() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    std::fs::write(at("clicks.txt"), clean()).unwrap();
    std::fs::write(at("scene.log"), r#"{"version": 1, "objects": []}"#).unwrap();
    for command in [&[][..], &["info"]] {
        let open = |name| run(&[command, &[&at(name)]].concat(), "");
        open("clicks.txt").assert_refused("try: raypick diagnose");
        open("missing.jsonl").assert_refused("cannot read");
    }
    assert_eq!(run(&["info", &at("scene.log")], "").status, Some(0));
}

#[test]
fn matrices_may_be_in_fours_and_either_may_be_transposed() {
    let in_fours =
        edited(|_, click| rearranged(&mut click["view"], |column, row| 4 * column + row));
    assert_same(&answer(&in_fours, &[]));
    assert_eq!(answer(&in_fours, &[])["notes"], json!([]));
    for keys in [&["view"][..], &["projection"], &["view", "projection"]] {
        let log = edited(|_, click| {
            keys.iter().for_each(|key| rearranged(&mut click[key], |row, column| 4 * column + row));
        });
        assert_same(&answer(&log, &[]));
        assert_eq!(text(&log, &[]).matches("is logged transposed").count(), keys.len());
    }
}

#[test]
fn without_rays_the_right_ones_are_printed() {
    let log = edited(|_, click| {
        ["origin", "direction"]
            .into_iter()
            .for_each(|key| _ = click.as_object_mut().unwrap().remove(key));
    });
    let found = answer(&log, &[]);
    assert_eq!([&found["compared"], &found["rays"]], [&json!(0), &answer(&clean(), &[])["rays"]]);
    assert_says(&text(&log, &[]), &["nothing to compare", "line 4: from ("]);
}

#[test]
fn nothing_is_passed_over_in_silence() {
    let misspelt = clean().replace("scale_factor", "scaleFactor");
    assert_says(
        &text(&misspelt, &[]),
        &["\"scaleFactor\" is not known", "meant for \"scale_factor\""],
    );
    let cut = &clean()[..clean().len() - 40];
    assert_says(&text(cut, &[]), &["3 clicks", "Line 4 is cut short"]);
    let escaped = edited(|_, click| click["\u{1b}[2J"] = json!(1));
    assert!(!text(&escaped, &[]).contains('\u{1b}'));
}

#[test]
fn rays_under_other_keys_are_no_all_clear() {
    let log =
        clean().replace("\"origin\"", "\"ray_origin\"").replace("\"direction\"", "\"ray_dir\"");
    let found = answer(&log, &[]);
    assert_eq!(found["verdict"], "no_rays");
    assert_eq!(found["unknown_keys"], json!(["ray_dir", "ray_origin"]));
    assert_says(
        &text(&log, &[]),
        &[r#"Passed over: "ray_dir" and "ray_origin""#, r#"meant for "direction""#],
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    let on_line_3 = |key: &str, value: Value| {
        edited(|number, click| {
            if number == 3 {
                click[key] = value.clone();
            }
        })
    };
    let raw = |key: &str, written: &str| on_line_3(key, json!("RAW")).replace("\"RAW\"", written);
    let flat = json!([1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]);
    let no_near = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, 0, 0]);
    let without_view = edited(|number, click| {
        click.as_object_mut().unwrap().retain(|key, _| key != "view" || number != 3);
    });
    for (log, cause) in [
        (without_view, "\"view\" is missing"),
        (on_line_3("direction", Value::Null), "\"direction\" is missing"),
        (on_line_3("view", flat), "\"view\" is singular"),
        (on_line_3("view", json!(vec![0; 16])), "\"view\" is singular"),
        (on_line_3("projection", no_near), "\"projection\" is singular"),
        (on_line_3("view", json!(vec![1; 12])), "\"view\" has 12 numbers; expected 16"),
        (on_line_3("window", json!([0, 600])), "\"window\" has no area"),
        (on_line_3("scale_factor", json!(0)), "\"scale_factor\" must be above zero"),
        (on_line_3("direction", json!([0, 0, 0])), "\"direction\" has no length"),
        (on_line_3("origin", json!({ "x": 1 })), "\"origin\" is an object"),
        (raw("direction", "[0, NaN, 1]"), "\"direction\" has NaN"),
        (raw("direction", "[-nan(ind), 0, 1]"), "\"direction\" has -nan(ind)"),
        (raw("origin", "[0, inf, 1]"), "\"origin\" has inf"),
        (raw("origin", "[null, 0, 1]"), "\"origin\" has a null, which is how JSON writes NaN"),
        (raw("cursor", "[1, 2,]"), "it is not JSON after \"cursor\"; is there a comma too many?"),
        (raw("cursor", "[1e999, 0]"), "\"cursor\" has 1e999"),
        (
            raw("origin", "[1,5, 2,5, 3,5]"),
            "\"origin\" has 6 numbers; expected 3; if it has decimal commas",
        ),
    ] {
        diagnose(&log, &[]).assert_refused(&format!("line 3: {cause}"));
    }
    diagnose("", &[]).assert_refused("no line is a click");
    diagnose(&clean().replace(", \"", ",\n\""), &[]).assert_refused("several lines");
    run(&["diagnose", "none.jsonl"], "").assert_refused("cannot read none.jsonl");
}

#[test]
fn no_numbers_make_it_panic() {
    for value in [0.0, 1e-38, -1e-20, 1e20, -3e38] {
        for (key, length) in [
            ("cursor", 2),
            ("window", 2),
            ("viewport", 4),
            ("view", 16),
            ("projection", 16),
            ("origin", 3),
            ("direction", 3),
        ] {
            for at in 0..length {
                let log = edited(|_, click| click[key][at] = json!(value));
                let progress = &Default::default();
                if let Ok(log) = raypick::app::diagnose::Log::parse("log", &log, progress) {
                    let found =
                        raypick::app::diagnose::Diagnosis::new(&log, Default::default(), progress)
                            .unwrap();
                    assert!(
                        !found.text().contains("NaN"),
                        "{key}[{at}] = {value}:\n{}",
                        found.text()
                    );
                    assert!(
                        found.rays().flatten().flatten().all(f64::is_finite),
                        "{key}[{at}] = {value}"
                    );
                    if at == 0 {
                        assert!(!found.picture().pixels.is_empty());
                    }
                }
            }
        }
    }
}
