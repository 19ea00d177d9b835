//! Loads a file, and the files that it names, into a [`Document`].

use std::path::{Path, PathBuf};

use trackbound::Key;
use trackbound::curve::MAX_POINTS;
use trackbound::scene::{TrackEntry, VehicleEntry};

use super::{Document, LevelCache, TrackOrigin};
use crate::read::{Content, Import, ImportedTrack, MeshFile, Origin, is_gltf, is_one_ribbon};
use crate::source::Source;
use crate::store::Store;
use crate::{Error, scene_file, vehicle_file};

/// A scene's track files may hold this many points between them.
const MAX_SCENE_POINTS: usize = 2 * MAX_POINTS;

impl Document {
    /// Loads the `bytes` of a file of any kind, and fetches the files that it names from the `store`.
    pub(super) fn load(path: &Path, bytes: &[u8], curve: Option<&str>, store: &mut Store) -> Result<Self, Error> {
        if crate::record::is_recording(bytes) {
            let cause = "this is a recording, and not a scene or a track; replay it, or race it as a rival";
            return Err(Error::of_file(path, cause));
        }
        if !is_gltf(path, bytes) {
            return Self::load_text(Source::from_bytes(path, bytes)?, curve, store, &LevelCache::default());
        }
        let file = MeshFile::read(path, bytes, store)?;
        let mut document = Self::empty(path);
        if curve.is_some() || is_one_ribbon(&file) {
            document.load_track_file(Import::of_ribbons(path, file, curve)?, curve)?;
        } else {
            document.load_level(file);
        }
        Ok(document)
    }

    /// A document with nothing in it yet, which is named after its file's `path`.
    fn empty(path: &Path) -> Self {
        let mut document = Self { path: path.to_owned(), paths: [path.to_owned()].into(), ..Self::default() };
        document.scene.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        document
    }

    /// Loads a scene, a vehicle or a track file. The levels that are `known` are not fetched from the `store` again.
    pub(super) fn load_text(
        source: Source,
        curve: Option<&str>,
        store: &mut Store,
        known: &LevelCache,
    ) -> Result<Self, Error> {
        let mut document = Self::empty(&source.path);
        document.scene.name = source.stem();
        let content = Content::of(&source);
        if content != Content::Toml || curve.is_some() {
            document.load_track_file(Import::read(source, content, curve, store)?, curve)?;
            return Ok(document);
        }
        scene_file::check_size(&source.text).map_err(|cause| source.error_in_line(0, cause))?;
        if vehicle_file::is_vehicle(&source) {
            document.load_vehicle(&source)?;
        } else {
            document.load_scene(source, store, known)?;
        }
        Ok(document)
    }

    /// Loads a vehicle file as the scene's only vehicle.
    fn load_vehicle(&mut self, source: &Source) -> Result<(), Error> {
        let mut vehicle = VehicleEntry::default();
        vehicle.name = Some(source.stem());
        vehicle.base = Some(vehicle_file::read(source)?);
        self.scene.vehicle = vec![vehicle];
        self.vehicle_files = vec![Some(source.path.clone())];
        Ok(())
    }

    /// Loads the curves of a bare track file as the scene's tracks. If a `curve` is named, the others are left out.
    fn load_track_file(&mut self, mut import: Import, curve: Option<&str>) -> Result<(), Error> {
        self.paths.extend(import.paths.drain(..));
        let is_alone = import.curves.len() == 1;
        if let Some(name) = curve {
            import.choose(name).map_err(|error| Error::of_file(&self.path, error))?;
        }
        self.warnings = import.warnings;
        for ImportedTrack { name, mut entry, origin } in import.curves {
            if let Some(name) = &name {
                self.curve_names.push(name.clone());
            }
            entry.name = match name {
                Some(name) if !is_alone => Some(name),
                _ => Some(self.scene.name.clone()),
            };
            self.add_track(entry, 0, Some(origin));
        }
        Ok(())
    }

    /// Adds a track that came from the `[[track]]` at `index`, with the `origin` of its points if they are in a track
    /// file.
    fn add_track(&mut self, entry: TrackEntry, index: usize, origin: Option<Origin>) {
        self.scene.track.push(entry);
        self.origins.push(TrackOrigin { entry: index, points: origin });
    }

    /// Loads a scene file, with the track, vehicle and level files that it names.
    fn load_scene(&mut self, source: Source, store: &mut Store, known: &LevelCache) -> Result<(), Error> {
        self.read_scene(&source)?;
        let mut points = 0;
        for (index, mut entry) in std::mem::take(&mut self.scene.track).into_iter().enumerate() {
            let Some(file) = entry.file.take() else {
                self.add_track(entry, index, None);
                continue;
            };
            let place = EntryPlace { scene: &source, list: "track", index };
            if !entry.points.is_empty() || !entry.pieces.is_empty() {
                return Err(place.error("file", "a track takes only one of `points`, `pieces` and `file`"));
            }
            let mut import = place.import(&file, entry.curve.as_deref(), store)?;
            self.paths.insert(resolve_path(&source.path, &file));
            self.paths.extend(import.paths.drain(..));
            points += import.curves.iter().map(|curve| curve.entry.points.len()).sum::<usize>();
            if points > MAX_SCENE_POINTS {
                let cause = format!("this is past the limit of {MAX_SCENE_POINTS} points in a scene's files");
                return Err(place.error("file", cause));
            }
            self.add_imported_tracks(entry, &place, import)?;
        }
        self.load_vehicle_files(&source, store)?;
        self.load_level_files(&source, store, known)?;
        self.source = Some(source);
        Ok(())
    }

    /// Adds a track for each curve of an `import` that a scene's `entry` asks for.
    fn add_imported_tracks(
        &mut self,
        mut entry: TrackEntry,
        place: &EntryPlace,
        mut import: Import,
    ) -> Result<(), Error> {
        let is_alone = import.curves.len() == 1;
        let wanted = entry.curve.take();
        if let Some(name) = &wanted {
            import.choose(name).map_err(|error| place.error("curve", error))?;
        }
        let is_single = import.curves.len() == 1 && wanted.as_deref().is_none_or(|name| !name.contains('*'));
        let own_curves = import.curves.iter().filter(|curve| !curve.origin.is_instanced).count();
        self.warnings.append(&mut import.warnings);
        for curve in import.curves {
            // A file's only curve takes the entry's name, whatever curves come with the scenes that it instances.
            let takes_entry_name = is_single || (wanted.is_none() && own_curves == 1 && !curve.origin.is_instanced);
            let mut track = merge_track(entry.clone(), curve.entry);
            track.name = match (&entry.name, curve.name) {
                (Some(own), Some(name)) if !takes_entry_name => Some(format!("{own}/{name}")),
                (Some(own), _) => Some(own.clone()),
                (None, _) if is_alone && wanted.is_none() => None,
                (None, name) => name,
            };
            self.add_track(track, place.index, Some(curve.origin));
        }
        Ok(())
    }

    /// Loads the file of each vehicle that names one.
    fn load_vehicle_files(&mut self, source: &Source, store: &mut Store) -> Result<(), Error> {
        for (index, vehicle) in self.scene.vehicle.iter_mut().enumerate() {
            let Some(file) = vehicle.file.take() else {
                self.vehicle_files.push(None);
                continue;
            };
            let place = EntryPlace { scene: source, list: "vehicle", index };
            if vehicle.preset.is_some() {
                return Err(place.error("file", "a vehicle takes a `preset` or a `file`, but not both"));
            }
            let named = place.fetch(&file, store)?;
            vehicle.base = Some(vehicle_file::read(&named)?);
            vehicle.name.get_or_insert_with(|| named.stem());
            self.paths.insert(named.path.clone());
            self.vehicle_files.push(Some(named.path));
        }
        Ok(())
    }
}

/// Merges the track that was `read` from a file into a scene's `entry`. What the entry says wins over what the file
/// does.
fn merge_track(mut entry: TrackEntry, read: TrackEntry) -> TrackEntry {
    let roll = entry.roll;
    let width = entry.width;
    entry.closed = entry.closed.or(read.closed);
    entry.smooth = entry.smooth.or(read.smooth.filter(|_| entry.noise.is_none()));
    entry.up = entry.up.or(read.up);
    entry.roll = read.roll;
    entry.points = read.points;
    entry.noise = entry.noise.or(read.noise);
    if entry.rail.is_none() {
        entry.kind = entry.kind.or(read.kind);
    }
    if let Some(roll) = roll {
        entry.set_roll(roll);
    }
    if let Some(width) = width {
        entry.set_width(width);
    }
    entry
}

/// The place of one `[[track]]`, `[[vehicle]]` or `[[prop]]` in a scene file.
pub(super) struct EntryPlace<'a> {
    /// The scene file that has the entry.
    pub scene: &'a Source,
    /// The name of the entry's list, which is `track`, `vehicle` or `prop`.
    pub list: &'static str,
    /// The index of the entry in its list.
    pub index: usize,
}

impl EntryPlace<'_> {
    /// Makes an error at one `key` of the entry.
    pub fn error(&self, key: &str, cause: impl ToString) -> Error {
        let path = [Key::Name(self.list.into()), Key::Index(self.index), Key::Name(key.into())];
        self.scene.error(scene_file::span_of(self.scene, &path), cause)
    }

    /// Fetches and reads the track `file` that the entry names, of which the curves of one name may be `wanted`.
    fn import(&self, file: &str, wanted: Option<&str>, store: &mut Store) -> Result<Import, Error> {
        let path = resolve_path(&self.scene.path, file);
        let bytes = self.fetch_bytes(file, store)?;
        if is_gltf(&path, &bytes) {
            return Import::of_ribbons(&path, MeshFile::read(&path, &bytes, store)?, wanted);
        }
        let source = Source::from_bytes(&path, &bytes).map_err(|error| self.error("file", error))?;
        drop(bytes);
        let content = Content::of(&source);
        Import::read(source, content, wanted, store)
    }

    /// Fetches and decodes the `file` that the entry names.
    fn fetch(&self, file: &str, store: &mut Store) -> Result<Source, Error> {
        let bytes = self.fetch_bytes(file, store)?;
        Source::from_bytes(&resolve_path(&self.scene.path, file), &bytes).map_err(|error| self.error("file", error))
    }

    /// Fetches the `file` that the entry names.
    pub fn fetch_bytes(&self, file: &str, store: &mut Store) -> Result<Vec<u8>, Error> {
        if file.contains(char::is_control) {
            return Err(
                self.error("file", format!("{file:?} has a control character in it{}", scene_file::BACKSLASH_HINT))
            );
        }
        store
            .bytes(&resolve_path(&self.scene.path, file))
            .map_err(|error| self.error("file", &error).with_kind(error.kind()))
    }
}

/// Resolves the path of a `file` that a `scene` names. A backslash is a separator, so that a scene which was written on
/// Windows still finds its files.
pub(super) fn resolve_path(scene: &Path, file: &str) -> PathBuf {
    scene.with_file_name("").join(file.replace('\\', "/"))
}

/// Whether the `file` that a scene names is a URL.
pub(super) fn is_url(file: &str) -> bool {
    file.contains("://")
}

impl Document {
    /// Reads the `text` of a scene that names no other file. Errors call it by its `path`.
    ///
    /// A program that reads scenes only in this way links none of the importers, which keeps it small.
    ///
    /// # Errors
    /// If the scene is not well formed. If it names a file, the error ends with the advice on `how_to_read_files`.
    pub fn parse_alone(path: impl AsRef<Path>, text: &str, how_to_read_files: &str) -> Result<Self, Error> {
        let source = Source::new(path.as_ref(), text)?;
        let mut document = Self::empty(&source.path);
        document.read_scene(&source)?;
        let scene = &document.scene;
        let named = [
            ("track", scene.track.iter().position(|track| track.file.is_some())),
            ("prop", scene.prop.iter().position(|prop| prop.file.is_some())),
            ("vehicle", scene.vehicle.iter().position(|vehicle| vehicle.file.is_some())),
        ];
        if let Some((list, index)) = named.into_iter().find_map(|(list, index)| Some((list, index?))) {
            let cause = format!("this scene names another file; {how_to_read_files}");
            return Err(EntryPlace { scene: &source, list, index }.error("file", cause));
        }
        document.origins = (0..scene.track.len()).map(|entry| TrackOrigin { entry, points: None }).collect();
        document.vehicle_files = vec![None; scene.vehicle.len()];
        document.source = Some(source);
        Ok(document)
    }

    /// Takes the scene that a `source` holds, with the files that it names still unread.
    fn read_scene(&mut self, source: &Source) -> Result<(), Error> {
        self.scene = scene_file::read(source)?;
        if source.text.contains("rotation") {
            self.warnings.extend(scene_file::listed_rotations(source));
        }
        if self.scene.name.is_empty() {
            self.scene.name = source.stem();
        }
        Ok(())
    }
}
