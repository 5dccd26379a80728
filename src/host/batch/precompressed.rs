//! Precompressed siblings, such as `a.js.gz`, which a server prefers to the file itself.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use foldhash::{HashMap, HashSet};

use super::plan::{Plan, Work};

const BROTLI_BUFFER_SIZE: usize = 64 << 10;

#[derive(Clone, Copy, Debug)]
pub enum Codec {
    Gzip,
    Brotli,
}

impl Codec {
    const ALL: [Self; 2] = [Self::Gzip, Self::Brotli];

    fn make_sibling_path(self, path: &Path) -> PathBuf {
        let mut name = path.as_os_str().to_owned();
        name.push(match self {
            Self::Gzip => ".gz",
            Self::Brotli => ".br",
        });
        name.into()
    }

    /// Compresses at the highest level. The result has no timestamp, so it is reproducible.
    pub fn compress(self, mut contents: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
                encoder.write_all(contents)?;
                encoder.finish()
            }
            Self::Brotli => {
                let mut compressed = Vec::new();
                let parameters = brotli::enc::BrotliEncoderParams::default();
                brotli::BrotliCompress(&mut contents, &mut compressed, &parameters)?;
                Ok(compressed)
            }
        }
    }

    /// Returns whether `compressed` decompresses to `expected`. It reads at most one byte more than that.
    pub fn decompresses_to(self, compressed: &[u8], expected: &[u8]) -> bool {
        let decoder: Box<dyn Read> = match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(compressed)),
            Self::Brotli => Box::new(brotli::Decompressor::new(compressed, BROTLI_BUFFER_SIZE)),
        };
        let mut contents = Vec::with_capacity(expected.len());
        let mut decoder = decoder.take(expected.len() as u64 + 1);
        decoder.read_to_end(&mut contents).is_ok() && contents == expected
    }
}

/// A precompressed sibling of a task's input.
#[derive(Debug)]
pub struct Sibling {
    pub codec: Codec,
    pub input: PathBuf,
    pub target: PathBuf,
}

/// Assigns each sibling that would be copied, or that is beside a file which is replaced, to that file's task.
pub fn plan_siblings(plan: &mut Plan) {
    let Plan { batch, engines, .. } = *plan;
    if !batch.in_place && (!batch.copy_rest || batch.out_ext.is_some()) {
        return;
    }
    let copies = plan.tasks.iter().filter(|it| matches!(it.work, Work::Copy));
    let copy_targets: HashMap<PathBuf, Option<PathBuf>> = copies
        .map(|task| (task.input.clone(), task.target.clone()))
        .collect();
    let mut assigned = HashSet::default();
    for task in &mut plan.tasks {
        if task
            .engine(engines)
            .is_none_or(|it| it.minifier().is_none())
        {
            continue;
        }
        for codec in Codec::ALL {
            let input = codec.make_sibling_path(&task.input);
            let target = if batch.in_place {
                let metadata = input.symlink_metadata();
                metadata.is_ok_and(|it| it.is_file()).then(|| input.clone())
            } else {
                copy_targets.get(&input).cloned().flatten()
            };
            if let Some(target) = target {
                assigned.insert(input.clone());
                task.siblings.push(Sibling {
                    codec,
                    input,
                    target,
                });
            }
        }
    }
    plan.tasks
        .retain(|task| !(matches!(task.work, Work::Copy) && assigned.contains(&task.input)));
}
