//! Models on network shares. To open a path such as `//server/share/m.glb`, Windows logs on to that server as the
//! user, which hands it their name and a hash of their password. So a scene file must not have that done unasked.

use std::collections::BTreeSet;
use std::fmt;

use crate::app::text;
use crate::model::resolver::server_of;

/// The most servers that a message lists.
const MAX_LISTED: usize = 5;

/// Which servers a scene may name, besides the one that it is on.
#[derive(Clone, Debug)]
pub enum NetworkShares {
    /// The servers that the user has agreed to, in lower case.
    On(BTreeSet<String>),
    Anywhere,
}

impl Default for NetworkShares {
    fn default() -> Self {
        Self::On(BTreeSet::new())
    }
}

impl NetworkShares {
    /// Fails if a model is on a server that is not allowed. Only the text of the paths is examined, since even asking
    /// whether such a file exists logs on to its server.
    ///
    /// `scene_folders` are absolute paths of the scene's folder. The user has logged on to their servers already.
    pub fn check<'a>(
        &self,
        scene_folders: &[String],
        model_paths: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), NeedsConsent> {
        let Self::On(agreed) = self else { return Ok(()) };
        let own_servers =
            Vec::from_iter(scene_folders.iter().filter_map(|folder| server_of_folder(folder)));
        let named = model_paths.into_iter().filter_map(server_of).map(str::to_ascii_lowercase);
        let is_new = |server: &String| !agreed.contains(server) && !own_servers.contains(server);
        let servers = BTreeSet::from_iter(named.filter(is_new));
        if servers.is_empty() { Ok(()) } else { Err(NeedsConsent { servers }) }
    }
}

/// In lower case.
fn server_of_folder(folder: &str) -> Option<String> {
    // Windows has a verbatim form for a canonical path that the plain one cannot hold.
    let plain_folder = folder.replacen(r"\\?\UNC\", r"\\", 1);
    server_of(&plain_folder).map(str::to_ascii_lowercase)
}

/// A scene names models on servers that the user has not agreed to. None of its models has been looked at.
#[derive(Debug, PartialEq)]
pub struct NeedsConsent {
    pub servers: BTreeSet<String>,
}

impl NeedsConsent {
    /// The first few servers, and a phrase that lists them. The user is asked to agree only to servers that the
    /// question shows.
    pub fn first_servers(&self) -> (BTreeSet<String>, String) {
        let first = BTreeSet::from_iter(self.servers.iter().take(MAX_LISTED).cloned());
        let names = Vec::from_iter(first.iter().map(|server| text::quoted_name(server)));
        let noun = if first.len() == 1 { "server" } else { "servers" };
        (first, format!("the {noun} {}", names.join(", ")))
    }
}

impl fmt::Display for NeedsConsent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, servers) = self.first_servers();
        let others = if self.servers.len() > MAX_LISTED { " and others" } else { "" };
        write!(
            f,
            "it names models on {servers}{others}, and to open those Windows would log on there as you; --allow-shares agrees to that"
        )
    }
}

impl std::error::Error for NeedsConsent {}
