//! Measures raypick beside its peers, and prints Markdown tables. It needs Linux.

mod contestants;
mod fits;
mod geometry;
mod leaks;
mod levels;
mod measure;
mod moves;
mod paths;
mod queries;
mod recast;
mod reference;
mod refits;
#[expect(dead_code, reason = "the tests use more of the levels")]
#[path = "../../../tests/library/walk/soup.rs"]
mod soup;
mod table;
mod workloads;

use std::error::Error;
use std::process::ExitCode;

use contestants::Entry;
use geometry::Mesh;
use raypick::model::Format;
use raypick::walk::Walker;
use reference::Answers;
use soup::Soup;

const USAGE: &str = "usage: peers [--only 'NAME;NAME'] WORKLOAD...
workloads: volumes=COUNT  moves=COUNT  mesh=FILE.obj  sphere  instances=FILE.obj  refits
           leaks=CLOSED.obj  paths=GRID.map  level=FILE  town  terrain  fit=MODEL  fit-ball=COUNT";

const INSTANCES: usize = 1000;

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let (only, jobs) = match arguments {
        [flag, names, jobs @ ..] if flag == "--only" => (names.as_str(), jobs),
        jobs => ("", jobs),
    };
    if jobs.is_empty() {
        return Err(USAGE.into());
    }
    let for_meshes = named(only, contestants::for_meshes())?;
    let for_instances = named(only, contestants::for_instances());
    let mesh = |name: &str, mesh: &Mesh| {
        println!("\n### {name}, {} triangles\n", mesh.indices.len());
        let rays = workloads::mesh_rays(mesh);
        let answers = Answers::for_mesh(mesh, &rays.scattered);
        queries::print(&for_meshes, mesh, mesh.indices.len(), &rays, &answers);
        if let Ok(entries) = &for_instances {
            println!("\n### The same as an instance\n");
            let instance = workloads::one_instance(mesh);
            queries::print(entries, &instance, mesh.indices.len(), &rays, &answers);
        }
    };
    for job in jobs {
        let (workload, value) = job.split_once('=').unwrap_or((job, ""));
        let file_name = value.rsplit(std::path::is_separator).next().unwrap_or(value);
        let count = || match value.parse() {
            Ok(count @ 1..) => Ok(count),
            _ => Err(format!("{job}: expected a count of at least 1")),
        };
        match workload {
            "volumes" => {
                let (volumes, rays) = workloads::volumes(count()?);
                println!("\n### {value} volumes\n");
                let answers = Answers::for_volumes(&volumes, &rays.scattered);
                let entries = named(only, contestants::for_volumes())?;
                queries::print(&entries, &volumes, volumes.len(), &rays, &answers);
            }
            "moves" => moves::print(&named(only, contestants::for_moves())?, count()?),
            "mesh" => mesh(file_name, &workloads::load_obj(value)?),
            "sphere" => mesh("bumpy sphere", &workloads::bumpy_sphere::<289>()),
            "instances" => {
                let (instances, rays) =
                    workloads::instances(workloads::load_obj(value)?, INSTANCES);
                println!("\n### {INSTANCES} instances of {file_name}\n");
                let answers = Answers::for_instances(&instances, &rays.scattered);
                let triangles = instances.mesh.indices.len();
                queries::print(&for_instances.clone()?, &instances, triangles, &rays, &answers);
            }
            "refits" => refits::print(&named(only, contestants::for_refits())?),
            "leaks" => {
                let entries = for_instances.as_deref().unwrap_or_default();
                leaks::print(&for_meshes, entries, file_name, &workloads::load_obj(value)?)?
            }
            "fit" => fits::print(file_name, &fits::load(value)?)?,
            "fit-ball" => fits::print("ball", &fits::on_ball(count()?))?,
            "paths" => paths::print(value)?,
            "level" => {
                // A glTF file is in metres. Recast's own samples, which are OBJ files, are made for a larger walker.
                let walker = match Format::of(value.as_ref()) {
                    Some(Format::Obj) => Walker::new(0.6, 2.0)?.with_step(0.9)?,
                    _ => Walker::new(0.3, 1.6)?,
                };
                levels::print(file_name, &levels::load(value)?, walker)?
            }
            "town" => levels::print("town", &Soup::town(4, 4, 3), Walker::new(0.3, 1.6)?)?,
            "terrain" => levels::print("terrain", &Soup::terrain(40, 1.0), Walker::new(0.3, 1.6)?)?,
            _ => return Err(USAGE.into()),
        }
    }
    Ok(())
}

/// The entries that have one of the names, which semicolons part. With no name, all.
fn named<Input: ?Sized>(
    words: &str,
    mut entries: Vec<Entry<Input>>,
) -> Result<Vec<Entry<Input>>, String> {
    entries.retain(|(name, _)| words.is_empty() || words.split(';').any(|word| word == *name));
    if entries.is_empty() { Err(format!("no contestant matches {words}")) } else { Ok(entries) }
}
