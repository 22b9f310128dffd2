//! Following links. The library would follow an external one to any file on the machine, so it is
//! only ever given paths of hard links.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;

use rust_hdf5::{H5Dataset, H5File, H5Group, Hdf5Error, LinkClass};

use super::from_hdf5;
use crate::error::{Result, bail};
use crate::io::fault::{self, from_io};
use crate::storage::memory;

/// How many soft and external links one name may pass through, as in the HDF Group's library.
const MOST_LINKS: usize = 16;
/// No group takes less of a file.
const LEAST_GROUP_BYTES: u64 = 32;

pub(in crate::io) struct Found {
    pub dataset: Arc<H5Dataset>,
    pub(super) file: PathBuf,
    /// Tells the file from one that takes its place.
    pub(super) modified: Option<SystemTime>,
    pub(super) path: String,
}

struct Opened {
    file: H5File,
    /// Canonical.
    path: PathBuf,
    metadata: fs::Metadata,
}

/// An object, by a path of hard links. That of the root is empty.
#[derive(Clone)]
struct Place {
    opened: Rc<Opened>,
    path: String,
}

impl Place {
    fn root(opened: &Rc<Opened>) -> Place {
        Place { opened: opened.clone(), path: String::new() }
    }

    fn child(&self, name: &str) -> Place {
        Place { opened: self.opened.clone(), path: format!("{}/{name}", self.path) }
    }

    fn group(&self) -> Option<H5Group> {
        let root = self.opened.file.root_group();
        if self.path.is_empty() { Some(root) } else { root.group(&self.path).ok() }
    }

    fn is_dataset(&self) -> bool {
        self.group().is_none() && self.opened.file.named_datatype(&self.path).is_err()
    }
}

/// A file, and those in or below its folder that it links to.
pub(super) struct Folder {
    path: PathBuf,
    main: Rc<Opened>,
    linked: RefCell<HashMap<PathBuf, Rc<Opened>>>,
}

fn open(path: PathBuf) -> Result<Rc<Opened>> {
    // With a lock the library would map the file, and every page read would count as our memory.
    let file = H5File::options().no_locking().open(&path).map_err(from_hdf5)?;
    Ok(Rc::new(Opened { file, metadata: path.metadata().map_err(from_io)?, path }))
}

impl Folder {
    pub(super) fn around(file: &Path) -> Result<Folder> {
        let file = std::path::absolute(file).map_err(from_io)?;
        let path = fs::canonicalize(file.parent().unwrap_or(&file)).map_err(from_io)?;
        let main = open(fs::canonicalize(&file).map_err(from_io)?)?;
        let linked = HashMap::from([(main.path.clone(), main.clone())]);
        Ok(Folder { path, main, linked: linked.into() })
    }

    pub(super) fn main(&self) -> &H5File {
        &self.main.file
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<Found>> {
        let place = self.follow(Place::root(&self.main), name, &mut 0)?;
        let Some(Place { opened, path }) = place.filter(Place::is_dataset) else { return Ok(None) };
        let dataset = Arc::new(opened.file.dataset(&path).map_err(from_hdf5)?);
        let modified = opened.metadata.modified().ok();
        Ok(Some(Found { dataset, file: opened.path.clone(), modified, path }))
    }

    fn follow(&self, from: Place, path: &str, links: &mut usize) -> Result<Option<Place>> {
        let mut place = if path.starts_with('/') { Place::root(&from.opened) } else { from };
        for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
            let Some(group) = place.group() else { return Ok(None) };
            let (from, target) = match group.link_class(name) {
                Err(Hdf5Error::NotFound(_)) => return Ok(None),
                Err(error) => return Err(from_hdf5(error)),
                Ok(LinkClass::Hard) => {
                    place = place.child(name);
                    continue;
                }
                Ok(LinkClass::Soft { path }) => (place, path),
                Ok(LinkClass::External { file, path }) => {
                    (Place::root(&self.open_linked(&place.opened, &file)?), path)
                }
                Ok(LinkClass::UserDefined { .. }) => {
                    bail!(Format, "{name:?} is a user-defined link, which is not supported")
                }
            };
            *links += 1;
            if *links > MOST_LINKS {
                bail!(Format, "{name:?} leads through more than {MOST_LINKS} links");
            }
            let Some(reached) = self.follow(from, &target, links)? else { return Ok(None) };
            place = reached;
        }
        Ok(Some(place))
    }

    fn open_linked(&self, from: &Rc<Opened>, name: &str) -> Result<Rc<Opened>> {
        let beside = match from.path.parent() {
            Some(parent) if !Rc::ptr_eq(from, &self.main) => parent,
            _ => &self.path,
        };
        let name = Path::new(name);
        let path = fs::canonicalize(beside.join(name)).or_else(|error| match name.file_name() {
            // The files were moved together, and h5py looks here too.
            Some(last) if name.is_absolute() => fs::canonicalize(beside.join(last)),
            _ => Err(error),
        });
        if let Some(known) = path.as_ref().ok().and_then(|p| self.linked.borrow().get(p).cloned()) {
            return Ok(known);
        }
        let Some(path) = path.ok().filter(|path| path.starts_with(&self.path) && path.is_file())
        else {
            bail!(Format, "an external link names {name:?}, which is not in this file's folder");
        };
        let opened = fault::about(name, || open(path.clone()))?;
        self.linked.borrow_mut().insert(path, opened.clone());
        Ok(opened)
    }

    /// The datasets by every link to them, but those of a group under one of its names only.
    pub(super) fn names(&self) -> Result<Vec<String>> {
        let mut listing = Listing::default();
        let mut entered = HashSet::from([(self.main.path.clone(), String::new())]);
        let mut trees = vec![(String::new(), Place::root(&self.main))];
        let mut unreachable = Vec::new();
        while let Some((prefix, top)) = trees.pop() {
            for (name, group, link) in listing.walk(prefix, top)? {
                match self.follow(group.clone(), &link, &mut 0) {
                    Ok(Some(target)) if target.is_dataset() => listing.names.push(name),
                    Ok(Some(target)) => {
                        let is_elsewhere = !Rc::ptr_eq(&target.opened, &group.opened)
                            && !Rc::ptr_eq(&target.opened, &self.main);
                        let key = (target.opened.path.clone(), target.path.clone());
                        if is_elsewhere && entered.insert(key) {
                            trees.push((name + "/", target));
                        }
                    }
                    Ok(None) => {}
                    Err(_) => unreachable.push(name),
                }
            }
        }
        // Opening one of these says what is wrong with it.
        Ok(if listing.names.is_empty() { unreachable } else { listing.names })
    }
}

#[derive(Default)]
struct Listing {
    names: Vec<String>,
    /// For each file, the one path of each group that leads to a dataset.
    homes: HashMap<PathBuf, HashSet<String>>,
}

impl Listing {
    /// Adds the datasets that hard links reach from `top`. Gives the other links on the way, each
    /// as its full name, its group and its own name.
    ///
    /// Hard links can form cycles, and the library does not tell whether two groups are the same.
    /// It does list each dataset once, so a group with datasets is entered by that path alone. One
    /// without is skipped if it has the same members as a group above it.
    fn walk(&mut self, prefix: String, top: Place) -> Result<Vec<(String, Place, String)>> {
        let opened = top.opened.clone();
        if !self.homes.contains_key(&opened.path) {
            self.homes.insert(opened.path.clone(), homes(&opened.file)?);
        }
        let homes = &self.homes[&opened.path];
        let (mut links, mut above, mut visits) = (Vec::new(), Vec::new(), 0);
        let mut groups = vec![(prefix, top, 0)];
        while let Some((prefix, place, depth)) = groups.pop() {
            let Some(group) = place.group() else { continue };
            let members = group.link_names().map_err(from_hdf5)?;
            let datasets = group.dataset_names().map_err(from_hdf5)?;
            above.truncate(depth);
            let is_home = depth == 0 || homes.contains(&place.path);
            if !is_home && (!datasets.is_empty() || above.contains(&members)) {
                continue;
            }
            visits += 1;
            if visits > opened.metadata.len() / LEAST_GROUP_BYTES {
                bail!(Format, "its groups are linked in too many ways to list");
            }
            for name in &members {
                if group.link_class(name).map_err(from_hdf5)? != LinkClass::Hard {
                    let link = (format!("{prefix}{name}"), place.clone(), name.clone());
                    memory::try_push(&mut links, link)?;
                }
            }
            for name in datasets {
                memory::try_push(&mut self.names, format!("{prefix}{name}"))?;
            }
            for name in group.group_names().map_err(from_hdf5)? {
                let child = (format!("{prefix}{name}/"), place.child(&name), depth + 1);
                memory::try_push(&mut groups, child)?;
            }
            above.push(members);
        }
        Ok(links)
    }
}

fn homes(file: &H5File) -> Result<HashSet<String>> {
    let mut homes = HashSet::new();
    for name in file.dataset_names().map_err(from_hdf5)? {
        homes.extend(name.match_indices('/').map(|(slash, _)| format!("/{}", &name[..slash])));
    }
    Ok(homes)
}
