//! Carrying a program's own transcript to another device, a piece at a time.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use serde_bytes::ByteBuf;

use crate::actors::Host;
use crate::home::{file_fault, unblock};
use crate::locale::Result;
use crate::model::agent::Program;
use crate::model::id::DeviceId;
use crate::net::Channel;
use crate::net::wire::Purpose;
use crate::programs::TranscriptFile;

const PIECE_BYTES: u64 = 512 << 10;

impl Host {
    /// The program must have stopped. Returns once the files are on the other device's disk.
    pub(in crate::actors) async fn send_transcript(
        &self,
        to: DeviceId,
        program: Program,
        conversation: String,
    ) -> Result<()> {
        let transcript = self.programs.transcript(program.clone(), conversation.clone()).await?;
        let folder = transcript.folder.clone();
        let files = unblock(move || transcript.files()).await?;
        let purpose = Purpose::Transcript { program, conversation, files: files.clone() };
        let mut channel = self.reach(to).await?.open(&purpose).await?;
        for file in files {
            let path = folder.join(&file.name);
            let source = Arc::new(File::open(&path).map_err(file_fault(&path))?);
            for offset in (0..file.len).step_by(PIECE_BYTES as usize) {
                let (source, mut piece) = (source.clone(), vec![0; PIECE_BYTES.min(file.len - offset) as usize]);
                let piece = unblock(move || source.read_exact_at(&mut piece, offset).map(|()| piece)).await;
                // If the other side has stopped reading, its reply says why.
                if channel.send(&ByteBuf::from(piece.map_err(file_fault(&path))?)).await.is_err() {
                    return channel.receive().await?;
                }
            }
        }
        channel.receive().await?
    }

    pub(super) async fn receive_transcript(
        &self,
        channel: &mut Channel,
        program: Program,
        conversation: String,
        files: Vec<TranscriptFile>,
    ) -> Result<()> {
        let transcript = Arc::new(self.programs.transcript(program, conversation).await?);
        let failed = file_fault(self.home.path());
        for file in files {
            let mut spool = tempfile::NamedTempFile::new_in(self.home.path()).map_err(&failed)?;
            let mut received = 0;
            while received < file.len {
                let piece: ByteBuf = channel.receive().await?;
                received += piece.len() as u64;
                spool = unblock(move || spool.write_all(&piece).map(|()| spool)).await.map_err(&failed)?;
            }
            let transcript = transcript.clone();
            unblock(move || transcript.install(&file, spool.path())).await?;
        }
        Ok(())
    }
}
