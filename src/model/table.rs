//! N-grams by hash: the end of each bucket (`u32`), then records of a fingerprint (`u16`) and values (`u8`s).

use super::format::u32_at;
use super::language_model::WordId;

const RECORDS_PER_BUCKET: usize = 8;

/// A record has a probability and a back-off.
pub type BigramTable = GramTable<4>;
/// A record has a probability.
pub type TrigramTable = GramTable<3>;

/// Where an n-gram is stored.
struct Address {
    bucket: usize,
    fingerprint: [u8; 2],
}

/// Where a table of `N`-byte records is in a model's bytes.
#[derive(Debug)]
pub struct GramTable<const N: usize> {
    start: usize,
    buckets: usize,
    records: usize,
}

impl<const N: usize> GramTable<N> {
    /// The bytes that one more record takes, on average.
    pub const COST: f64 = N as f64 + 4.0 / RECORDS_PER_BUCKET as f64;

    pub fn at(start: usize, records: usize) -> Self {
        Self {
            start,
            buckets: records / RECORDS_PER_BUCKET + 1,
            records,
        }
    }

    fn first_record(&self) -> usize {
        self.start + 4 * (self.buckets + 1)
    }

    pub fn end(&self) -> usize {
        self.first_record() + N * self.records
    }

    /// This hash is part of the file format.
    #[inline]
    fn locate(&self, words: &[WordId]) -> Address {
        let mix = |hash: u64| (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut hash = 1u64;
        for &word in words {
            hash = mix(hash.rotate_left(21) ^ u64::from(word));
        }
        hash = mix(hash);
        Address {
            bucket: (((hash >> 32) * self.buckets as u64) >> 32) as usize,
            fingerprint: ((hash >> 16) as u16).to_le_bytes(),
        }
    }

    fn bucket_start(&self, bytes: &[u8], bucket: usize) -> usize {
        self.first_record() + N * u32_at(bytes, self.start + 4 * bucket)
    }

    #[inline]
    pub fn get<'a>(&self, bytes: &'a [u8], words: &[WordId]) -> Option<&'a [u8; N]> {
        let address = self.locate(words);
        let start = self.bucket_start(bytes, address.bucket);
        let end = self.bucket_start(bytes, address.bucket + 1);
        let (records, _) = bytes.get(start..end)?.as_chunks();
        records
            .iter()
            .find(|record| record[..2] == address.fingerprint)
    }

    /// Appends a table of n-grams and their values. Of two that share a fingerprint, the earlier is found.
    pub fn write<const ORDER: usize, const VALUES: usize>(
        grams: &[([WordId; ORDER], [u8; VALUES])],
        out: &mut Vec<u8>,
    ) {
        const { assert!(2 + VALUES == N) };
        let table = Self::at(0, grams.len());
        let mut records = Vec::with_capacity(grams.len());
        for (words, values) in grams {
            records.push((table.locate(words), values));
        }
        records.sort_by_key(|(address, _)| address.bucket);
        for bucket in 0..=table.buckets {
            let start = records.partition_point(|(address, _)| address.bucket < bucket);
            out.extend((start as u32).to_le_bytes());
        }
        for (address, values) in records {
            out.extend(address.fingerprint);
            out.extend(values);
        }
    }
}
