//! A keypad's words: lists and models, merged.
//!
//! Everything is weighed in counts. Beside a model, one count is `list_weight` uses in a million words.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashSet;

use super::candidate::{Candidate, merge_and_rank};
use super::emoji::{EmojiLists, fields};
use super::letter_model::LetterModel;
use super::load::{Loaded, load};
use super::prefix_index::PrefixIndex;
use super::respelling::Respellings;
use super::source::{ListedWords, Query, SessionWords, Vocabulary, Weighting};
use super::splitter::{Split, Splitter};
use super::typed_forms::TypedForms;
use crate::bundled;
use crate::config::{KeypadConfig, WordSource};
use crate::error::{Error, Result, quote};
use crate::keypad::input::{Event, Extent, KeyId, Layout, Slips};
use crate::model::LanguageModel;
use crate::text::{lines, nfc};

/// How many of the most frequent words may be suggested before any key is pressed.
const COMMON_WORDS: usize = 3_000;
/// The letter model is made from at most this many words.
const LETTER_SAMPLE: usize = 20_000;
/// Of the words that take a slip, only those among this many first candidates are offered.
const SLIP_RANK_LIMIT: usize = 24;
/// No slip is looked for among more keys than this.
const LONGEST_SLIP: usize = 64;

/// The words of a config, by the keys that type them.
///
/// ```
/// use textmill::{Config, Dictionary};
///
/// let dictionary = Dictionary::new(Config::load("phone")?.keypad()?)?;
/// assert_eq!(dictionary.candidates("4663")?[..2], ["good", "home"]);
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Debug)]
pub struct Dictionary {
    layout: Layout,
    lists: Vec<ListedWords>,
    vocabularies: Vec<Vocabulary>,
    /// A program's own model, which gives the context in place of the first vocabulary's.
    own_model: Option<Box<dyn LanguageModel>>,
    /// The probability that one count stands for.
    unit: f64,
    /// What the lists' counts are multiplied by.
    scale: f64,
    untypable: Vec<String>,
    /// For each key, the words that start on it, from when their completions are first asked for.
    prefixes: Vec<OnceLock<PrefixIndex>>,
    /// The same for the most frequent of all words.
    common_words: OnceLock<PrefixIndex>,
    /// From when a text is first encoded.
    typed_forms: OnceLock<TypedForms>,
    /// From when a text with no spaces is first encoded.
    splitter: OnceLock<Splitter>,
    /// From when letters are first guessed.
    letter_model: OnceLock<LetterModel>,
    warnings: Vec<Error>,
    emoji: EmojiLists,
    slips: Slips,
    never_suggest: Vec<String>,
    /// The texts of the lists that add to those.
    never_suggest_lists: Vec<String>,
    /// All of those words in small letters, from when a word is first suggested.
    blocklist: OnceLock<HashSet<String>>,
}

impl Dictionary {
    /// Loads a config's word lists and models.
    pub fn new(config: &KeypadConfig) -> Result<Self> {
        let layout = Layout::new(config)?;
        let unit = config.dictionary.list_weight / 1e6;
        if !(unit > 0.0 && unit <= 1.0) {
            let message = "`list_weight` must be above 0 and at most a million";
            return Err(Error::config(message).at_key(&[&"dictionary", &"list_weight"]));
        }
        let mut dictionary = Self {
            prefixes: layout.keys().iter().map(|_| OnceLock::new()).collect(),
            common_words: OnceLock::new(),
            typed_forms: OnceLock::new(),
            splitter: OnceLock::new(),
            letter_model: OnceLock::new(),
            emoji: EmojiLists::default(),
            slips: Slips::new(config, &layout)?,
            never_suggest: config.dictionary.never_suggest.clone(),
            never_suggest_lists: Vec::new(),
            blocklist: OnceLock::new(),
            layout,
            lists: Vec::new(),
            vocabularies: Vec::new(),
            own_model: None,
            unit,
            scale: 1.0,
            untypable: Vec::new(),
            warnings: Vec::new(),
        };
        let locate = |error: Error, number: usize| {
            let error = error
                .in_file(&config.dictionary.words[number].file)
                .flatten();
            error.at_key(&[&"dictionary", &"words", &number])
        };
        let mut spelling_lists = Vec::new();
        for (number, source) in config.dictionary.words.iter().enumerate() {
            match load(source, &config.files, &dictionary.layout)
                .map_err(|error| locate(error, number))?
            {
                Loaded::List(list) if source.spellings_only => spelling_lists.push(list),
                Loaded::List(mut list) => {
                    let warning = list.warning.take().map(|it| it.in_file(&source.file));
                    dictionary.warnings.extend(warning);
                    dictionary.add(Loaded::List(list));
                }
                loaded => dictionary.add(loaded),
            }
        }
        if !spelling_lists.is_empty() {
            let respellings = Respellings::new(&spelling_lists, &dictionary.layout);
            for list in &mut dictionary.lists {
                *list = respellings.apply(list);
            }
            for vocabulary in &mut dictionary.vocabularies {
                vocabulary.respellings = respellings.find_in_model(vocabulary.model());
            }
        }
        let lists = &dictionary.lists;
        let counts = lists.iter().flat_map(ListedWords::counts);
        if !dictionary.vocabularies.is_empty() {
            // However large their counts, the lists together weigh no more than the model.
            let total: f64 = counts.map(|count| count.unwrap_or(1.0)).sum();
            dictionary.scale = 1.0 / (total * unit).max(1.0);
        } else if counts.count() == dictionary.untypable.len() {
            if let Some(number) = lists.iter().position(|list| !list.counts().is_empty()) {
                return Err(locate(dictionary.no_typable_word(), number));
            }
            let mut sources = config.dictionary.words.iter();
            let is_word_list =
                |it: &WordSource| !(it.emoji || it.never_suggest || it.spellings_only);
            let gains_words = config.has_input_words || config.dictionary.learn;
            if let Some(number) = sources.position(is_word_list).filter(|_| !gains_words) {
                let message = "this word list is empty, and the dictionary has no other words";
                return Err(locate(Error::config(message), number));
            }
        }
        Ok(dictionary)
    }

    fn add(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::Model(model) => {
                let gives_context = self.vocabularies.is_empty();
                self.vocabularies
                    .push(Vocabulary::new(model, gives_context, &self.layout));
            }
            Loaded::List(list) => {
                for &number in list.untypable() {
                    self.untypable.push(list.spelling(number).shown.to_owned());
                }
                self.lists.push(list);
            }
            Loaded::Emoji(list) => self.emoji.add(&list),
            Loaded::NeverSuggested(list) => self.never_suggest_lists.push(list),
        }
    }

    /// The refusal of lists that have only untypable words, with the likely cause.
    fn no_typable_word(&self) -> Error {
        // The middle row is likelier to be typical than the first, which may be a title.
        let word = nfc(&self.untypable[self.untypable.len() / 2]);
        let cause = match word.chars().find(|&c| self.layout.first_part(c).is_none()) {
            Some(' ' | '\t' | ',' | ';') => {
                "is several words, and a list has one a line".to_owned()
            }
            Some(letter) => format!("has {}, which is on no key", quote(letter)),
            None => "takes no press".to_owned(),
        };
        let word = quote(&word);
        Error::config(format!(
            "the layout can type no word of this list: {word} {cause}"
        ))
    }

    /// The layout that the words are typed on.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The words of the lists that the layout can't type.
    pub fn untypable(&self) -> &[String] {
        &self.untypable
    }

    /// The ambiguities in the word lists.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The words that `presses` type, the most frequent first.
    pub fn candidates(&self, presses: &str) -> Result<Vec<Cow<'_, str>>> {
        let mut keys = Vec::with_capacity(presses.len());
        for name in self.layout.checked(presses)?.chars() {
            match self.layout.press(name).map(|press| press.event) {
                Some(Event::Letters(key) | Event::Marks(key)) => keys.push(key),
                _ => return Ok(Vec::new()),
            }
        }
        let mut found = Vec::new();
        self.look_up(&keys, None, &mut found);
        Ok(found.into_iter().map(|candidate| candidate.shown).collect())
    }

    pub(crate) fn typed_forms(&self) -> &TypedForms {
        self.typed_forms
            .get_or_init(|| TypedForms::new(&self.lists))
    }

    /// The keys that may offer a word: its own without and with its optional letters, and those of its typed forms.
    pub(crate) fn ways_to_type(&self, word: &str) -> Vec<Vec<KeyId>> {
        let mut ways = Vec::from_iter(self.layout.required_keys(word));
        ways.extend(self.layout.all_keys(word));
        let typed_forms = self.typed_forms().of(word).iter();
        ways.extend(typed_forms.filter_map(|typed| self.layout.required_keys(typed)));
        ways.retain(|keys| !keys.is_empty());
        ways.dedup();
        ways
    }

    pub(super) fn letter_model(&self) -> &LetterModel {
        self.letter_model.get_or_init(|| {
            let step = self.typed_words().count() / LETTER_SAMPLE + 1;
            LetterModel::new(self.typed_words().step_by(step), &self.layout)
        })
    }

    pub(crate) fn emoji(&self) -> &EmojiLists {
        &self.emoji
    }

    /// Finds where the words of a text with no spaces end.
    pub(crate) fn split(&self, text: &str) -> Split {
        let splitter = self
            .splitter
            .get_or_init(|| Splitter::new(&self.all(), &self.layout));
        splitter.split(text, &self.layout)
    }

    /// Every word as it is typed, in no order.
    pub(super) fn typed_words(&self) -> impl Iterator<Item = &str> {
        let listed = self.lists.iter().flat_map(ListedWords::spellings);
        let models = self.vocabularies.iter().map(Vocabulary::model);
        let modelled = models.flat_map(|model| model.ids().map(|id| model.word(id)));
        listed.map(|spelling| spelling.typed).chain(modelled)
    }

    pub(crate) fn set_model(&mut self, model: Box<dyn LanguageModel>) {
        self.own_model = Some(model);
    }

    /// The model that gives the context.
    pub(crate) fn model(&self) -> Option<&dyn LanguageModel> {
        match &self.own_model {
            Some(model) => Some(&**model),
            None => Some(self.vocabularies.first()?.model()),
        }
    }

    /// The probability that one count stands for.
    pub(crate) fn unit(&self) -> f64 {
        self.unit
    }

    /// Every word that the layout can type, the most frequent first.
    pub(crate) fn all(&self) -> Vec<Candidate<'_>> {
        let mut found = Vec::new();
        self.gather(&[], Extent::Prefix, None, &mut found);
        found
    }

    /// Appends the words that `keys` type, or would but for one slip, the likeliest first.
    #[inline]
    pub(super) fn look_up<'a>(
        &'a self,
        keys: &[KeyId],
        session_words: Option<&SessionWords<'a>>,
        found: &mut Vec<Candidate<'a>>,
    ) {
        let first = found.len();
        self.gather(keys, Extent::Whole, session_words, found);
        if self.slips.are_expected() && keys.len() <= LONGEST_SLIP {
            let mut words = found.split_off(first);
            self.add_slips(keys, session_words, &mut words);
            found.append(&mut words);
        }
    }

    fn add_slips<'a>(
        &'a self,
        keys: &[KeyId],
        session_words: Option<&SessionWords<'a>>,
        words: &mut Vec<Candidate<'a>>,
    ) {
        let mut meant = keys.to_vec();
        for (at, &pressed) in keys.iter().enumerate() {
            for slip in self.slips.causing(pressed) {
                meant[at] = slip.meant;
                let first = words.len();
                self.gather(&meant, Extent::Whole, session_words, words);
                for word in &mut words[first..] {
                    word.usage.slip = slip.score;
                }
            }
            meant[at] = pressed;
        }
        words.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        let mut rank = 0;
        words.retain(|word| {
            let is_offered = word.usage.slip == 0.0
                || (rank < SLIP_RANK_LIMIT
                    && self.may_suggest(word)
                    && !self.layout.types(word.typed(), keys, Extent::Whole));
            rank += usize::from(is_offered);
            is_offered
        });
    }

    /// Whether a word may be offered to someone who has not typed all of it.
    pub(super) fn may_suggest(&self, word: &Candidate) -> bool {
        let blocklist = self.blocklist.get_or_init(|| {
            let mut words: HashSet<String> = HashSet::default();
            if self.never_suggest_lists.is_empty() {
                words.extend(bundled::slurs());
            }
            let rows = self.never_suggest_lists.iter().flat_map(|list| lines(list));
            let listed = rows.filter_map(|row| fields(row).next());
            let named = self.never_suggest.iter().map(String::as_str);
            words.extend(listed.chain(named).map(|word| self.folded(word)));
            words
        });
        !blocklist.contains(&self.folded(&word.shown))
    }

    /// A word as it is compared with those that a user names: in NFC, and in small letters.
    pub(crate) fn folded(&self, word: &str) -> String {
        self.layout.cases().lower_all(&nfc(word))
    }

    /// Whether `keys` start a word but don't finish it.
    pub(super) fn is_longer(&self, word: &Candidate, keys: &[KeyId]) -> bool {
        self.layout.types(word.typed(), keys, Extent::Prefix)
            && !self.layout.types(word.typed(), keys, Extent::Whole)
    }

    /// Appends the words that `keys` type or start, the most frequent first.
    fn gather<'a>(
        &'a self,
        keys: &[KeyId],
        extent: Extent,
        session_words: Option<&SessionWords<'a>>,
        found: &mut Vec<Candidate<'a>>,
    ) {
        let first = found.len();
        let query = self.query(keys, extent);
        let mut weighting = self.weighting(self.scale, 0);
        for list in &self.lists {
            list.find(&query, weighting, found);
            weighting.first_place += list.counts().len();
        }
        if let Some(words) = session_words {
            words.find(&query, self.session_weighting(), found);
        }
        for vocabulary in &self.vocabularies {
            vocabulary.find(&query, self.unit, found);
        }
        self.rank(found, first, extent);
    }

    /// The `most` most frequent words that `keys` start but don't finish.
    pub(super) fn completions<'a>(
        &'a self,
        keys: &[KeyId],
        session_words: &SessionWords<'a>,
        most: usize,
    ) -> Vec<Candidate<'a>> {
        let listed = self.prefix_index(keys).starting(keys, &self.layout);
        let is_longer = |word: &Candidate| self.is_longer(word, keys);
        let mut added = Vec::new();
        let query = self.query(keys, Extent::Prefix);
        session_words.find(&query, self.session_weighting(), &mut added);
        added.retain(|word| self.may_suggest(word));
        if added.is_empty() {
            return listed.filter(is_longer).take(most).collect();
        }
        // A session's count can lift any word, so all of them are ranked again.
        let mut found: Vec<_> = listed.chain(added).filter(is_longer).collect();
        self.rank(&mut found, 0, Extent::Prefix);
        found.truncate(most);
        found
    }

    /// The index that has the words that `keys` may start.
    fn prefix_index(&self, keys: &[KeyId]) -> &PrefixIndex {
        let (index, most) = match keys.first() {
            Some(&key) => (&self.prefixes[usize::from(key)], usize::MAX),
            None => (&self.common_words, COMMON_WORDS),
        };
        index.get_or_init(|| {
            let mut words = Vec::new();
            self.gather(&keys[..keys.len().min(1)], Extent::Prefix, None, &mut words);
            words.truncate(most);
            words.retain(|word| self.may_suggest(word));
            PrefixIndex::new(&self.layout, &words)
        })
    }

    /// Ranks the candidates from `first` on, and gives an id to those that the model's own words have not.
    fn rank(&self, found: &mut Vec<Candidate>, first: usize, extent: Extent) {
        merge_and_rank(found, first, extent, &self.layout);
        let Some(model) = self.model() else {
            return;
        };
        for word in &mut found[first..] {
            if self.own_model.is_some() || (word.usage.id.is_none() && word.typed() != word.shown) {
                word.usage.id = model.word_id(&word.shown);
            }
        }
    }

    fn query<'q>(&'q self, keys: &'q [KeyId], extent: Extent) -> Query<'q> {
        Query {
            layout: &self.layout,
            keys,
            extent,
        }
    }

    fn weighting(&self, scale: f64, first_place: usize) -> Weighting {
        // Beside a model, a word with no count has 1; otherwise it comes last.
        let default_count = f64::from(!self.vocabularies.is_empty());
        Weighting {
            scale,
            default_count,
            first_place,
        }
    }

    fn session_weighting(&self) -> Weighting {
        let listed = self.lists.iter().map(|list| list.counts().len()).sum();
        self.weighting(1.0, listed)
    }
}
