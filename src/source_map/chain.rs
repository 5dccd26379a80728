//! The input's own map, and mappings followed through it.

use super::json::{Content, Contents, NewMap, Offset, Saved, Section, Text};
use super::lines::Position;
use super::mappings::{Encoder, Mapping, Origin, decode, malformed};
use super::trace::NameList;
use super::url;
use crate::error::{Error, Result};

impl Offset {
    /// Where a place of the section that starts here is in the whole.
    fn add(self, line: u32, column: u32) -> Self {
        let indent = if line == 0 { self.column } else { 0 };
        Self {
            line: self.line.saturating_add(line),
            column: column.saturating_add(indent),
        }
    }

    fn position(self) -> Position {
        let Self { line, column } = self;
        Position { line, column }
    }
}

/// A map with its sections joined, and its sources as seen from the new map.
#[derive(Default)]
pub struct InputMap {
    /// In the order of the input.
    mappings: Vec<Mapping>,
    names: Vec<String>,
    sources: Vec<Option<String>>,
    contents: Vec<Option<Content>>,
    ignored: Vec<u32>,
    debug_id: Option<String>,
}

impl InputMap {
    /// Reads the map whose URL, from the new map, is `base`.
    pub fn parse(json: &str, base: &str) -> Result<Self> {
        // A server may put this line in front, so that the map can't be run as a script.
        let json = match json.strip_prefix(")]}") {
            Some(rest) => rest.trim_start_matches(|c| c != '\n'),
            None => json.trim_start_matches('\u{FEFF}'),
        };
        let mut saved: Saved =
            serde_json::from_str(json).map_err(|cause| Error::input(cause.to_string()))?;
        let mut map = Self {
            debug_id: saved.debug_id.take().or(saved.older_debug_id.take()),
            ..Self::default()
        };
        map.add(saved, Offset::default(), base)?;
        map.mappings.sort_by_key(|mapping| mapping.generated);
        Ok(map)
    }

    fn add(&mut self, saved: Saved, start: Offset, base: &str) -> Result<()> {
        if saved.version != 3 {
            return Err(Error::input(format!(
                "its version is {}, not 3",
                saved.version
            )));
        }
        if let Some(sections) = saved.sections {
            for Section { offset, map } in sections {
                let start = start.add(offset.line, offset.column);
                // The last mapping of the section before must not reach into this one.
                self.mappings.push(Mapping {
                    generated: start.position(),
                    origin: None,
                });
                self.add(map, start, base)?;
            }
            return Ok(());
        }

        self.add_mappings(&saved, start)?;
        for index in saved
            .ignore_list
            .or(saved.older_ignore_list)
            .unwrap_or_default()
        {
            if index as usize >= saved.sources.len() {
                return Err(Error::input(
                    "its `ignoreList` names a source that the map does not list",
                ));
            }
            self.ignored.push(self.sources.len() as u32 + index);
        }
        let names = saved.names.unwrap_or_default();
        self.names.extend(names.into_iter().map(|Text(name)| name));

        // Compilers write an empty root to mean none.
        let Text(mut root) = saved.source_root.unwrap_or_default();
        if !root.is_empty() && !root.ends_with('/') {
            root.push('/');
        }
        let locate = |Text(source)| url::join(base, &format!("{root}{source}"));
        for source in saved.sources {
            self.sources.push(source.map(locate));
        }
        self.contents
            .extend(saved.sources_content.unwrap_or_default());
        self.contents.resize(self.sources.len(), None);
        Ok(())
    }

    /// Adds the mappings of a map whose sources and names will come after those that are here.
    fn add_mappings(&mut self, saved: &Saved, start: Offset) -> Result<()> {
        let Some(text) = &saved.mappings else {
            return Err(Error::input("it has no `mappings`"));
        };
        let name_count = saved.names.as_ref().map_or(0, Vec::len);
        for mut mapping in decode(text)? {
            let Position { line, column } = mapping.generated;
            mapping.generated = start.add(line, column).position();
            if let Some(origin) = &mut mapping.origin {
                let lacks_its_name = origin.name.is_some_and(|name| name as usize >= name_count);
                if lacks_its_name || origin.source as usize >= saved.sources.len() {
                    return Err(malformed(
                        "the index of a source or a name that the map does not list",
                    ));
                }
                origin.source += self.sources.len() as u32;
                origin.name = origin.name.map(|name| name + self.names.len() as u32);
            }
            self.mappings.push(mapping);
        }
        Ok(())
    }

    /// The mapping that covers a place of the input.
    fn covering(&self, place: Position) -> Option<&Mapping> {
        let after = self.mappings.partition_point(|it| it.generated <= place);
        let found = self.mappings[..after].last();
        found.filter(|mapping| mapping.generated.line == place.line)
    }

    /// The JSON of the map from the output to this map's sources, given the map from the output `to_input`.
    ///
    /// It has this map's debug id, or else the one in the input's comment.
    pub fn chain(&self, to_input: &NewMap) -> String {
        let mut encoder = Encoder::default();
        let mut names = NameList::default();
        for mut mapping in decode(to_input.mappings).expect("they were just written") {
            let follow = |in_input| self.follow(in_input, &to_input.names, &mut names);
            mapping.origin = mapping.origin.and_then(follow);
            encoder.add(mapping);
        }
        let contents = match to_input.contents {
            Contents::None => Contents::None,
            _ => Contents::Saved(&self.contents),
        };
        let chained = NewMap {
            names: names.into_iter().collect(),
            sources: &self.sources,
            ignore_list: &self.ignored,
            debug_id: self.debug_id.as_deref().or(to_input.debug_id),
            contents,
            mappings: &encoder.finish(),
            ..*to_input
        };
        chained.to_json()
    }

    /// Where a place of the input came from. Its name is added to `names`.
    fn follow<'a>(
        &'a self,
        in_input: Origin,
        input_names: &[&'a str],
        names: &mut NameList<'a>,
    ) -> Option<Origin> {
        let covering = self.covering(in_input.position)?;
        let origin = covering.origin?;
        // A name belongs only to the token at which its mapping starts.
        let starts_here = covering.generated == in_input.position;
        let name = match (origin.name, in_input.name) {
            (Some(index), _) if starts_here => Some(self.names[index as usize].as_str()),
            (_, Some(index)) => Some(input_names[index as usize]),
            _ => None,
        };
        Some(Origin {
            name: name.map(|name| names.insert_full(name).0 as u32),
            ..origin
        })
    }
}
