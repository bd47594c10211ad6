//! Carrying a session's files to another device, a piece at a time.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use serde_bytes::ByteBuf;

use crate::actors::Host;
use crate::home::{Bundle, BundleFile, file_fault, unblock};
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::net::Channel;
use crate::net::wire::{Parcel, Purpose};
use crate::phrase;

const PIECE_BYTES: u64 = 512 << 10;

impl Host {
    /// Returns once the files are on the other device's disk.
    pub(in crate::actors) async fn send_parcel(&self, to: DeviceId, parcel: Parcel) -> Result<()> {
        let Some(bundle) = self.bundle(parcel.clone()).await? else { return Ok(()) };
        let folder = bundle.folder.clone();
        let files = unblock(move || bundle.files()).await?;
        let purpose = Purpose::Files(parcel, files.clone());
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

    async fn bundle(&self, parcel: Parcel) -> Result<Option<Bundle>> {
        match parcel {
            Parcel::Transcript { program, conversation } => self.programs.transcript(program, conversation).await,
            Parcel::Attachments(session) => {
                Ok(Some(Bundle { folder: self.home.attachments(session).folder().into(), mark: String::new() }))
            }
        }
    }

    pub(super) async fn receive_parcel(
        &self,
        channel: &mut Channel,
        parcel: Parcel,
        files: Vec<BundleFile>,
    ) -> Result<()> {
        let bundle = Arc::new(self.bundle(parcel).await?.ok_or_else(|| phrase!("move-disturbed"))?);
        let failed = file_fault(self.home.path());
        for file in files {
            let mut spool = tempfile::NamedTempFile::new_in(self.home.path()).map_err(&failed)?;
            let mut received = 0;
            while received < file.len {
                let piece: ByteBuf = channel.receive().await?;
                received += piece.len() as u64;
                spool = unblock(move || spool.write_all(&piece).map(|()| spool)).await.map_err(&failed)?;
            }
            let bundle = bundle.clone();
            unblock(move || bundle.install(&file, spool.path())).await?;
        }
        Ok(())
    }
}
