//! An entry of `dictionary.words`: a name alone, or a table.

use std::fmt;
use std::ops::Not;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A bundled model, a model file or a word list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("type" = ["object", "string"])))]
#[serde(remote = "Self", deny_unknown_fields)]
#[non_exhaustive]
pub struct WordSource {
    /// Its path, or a bundled model's name.
    pub file: String,
    /// What each column of a list holds: `word`, `typed` or `count`. A column of any other name is skipped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// Whether the list adds no words, and only lends its capitals to those of the other lists.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub spellings_only: bool,
    /// Whether the list adds no words, and has on each line a word and then the emoji that it names.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub emoji: bool,
    /// Whether the list adds no words, and names those that are never suggested, in place of the English slurs.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub never_suggest: bool,
}

impl<T: Into<String>> From<T> for WordSource {
    fn from(file: T) -> Self {
        Self {
            file: file.into(),
            ..Self::default()
        }
    }
}

impl Serialize for WordSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::from(&self.file) {
            return self.file.serialize(serializer);
        }
        WordSource::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for WordSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(One)
    }
}

/// Reads a list of sources, or one without its brackets.
pub(super) fn one_or_many<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<WordSource>, D::Error> {
    deserializer.deserialize_any(OneOrMany)
}

struct One;

impl<'de> Visitor<'de> for One {
    type Value = WordSource;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, or a table with a `file`")
    }

    fn visit_str<E>(self, file: &str) -> Result<Self::Value, E> {
        Ok(file.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        WordSource::deserialize(MapAccessDeserializer::new(table))
    }
}

struct OneOrMany;

impl<'de> Visitor<'de> for OneOrMany {
    type Value = Vec<WordSource>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, a table with a `file`, or a list of those")
    }

    fn visit_str<E>(self, file: &str) -> Result<Self::Value, E> {
        Ok(vec![file.into()])
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        Ok(vec![One.visit_map(table)?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, many: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(many))
    }
}
