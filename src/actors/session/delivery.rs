//! From a stored message to the order that gives it to the program.

use data_encoding::BASE64;

use crate::actors::Host;
use crate::home::{Attachments, unblock};
use crate::locale::Result;
use crate::model::attachment::Attachment;
use crate::model::event::{Body, Sender};
use crate::model::id::SessionId;
use crate::model::session::{Enclosure, Goal, Image, Message, Order, Prompt, Purpose};
use crate::phrase;

/// What models take. A larger image would be refused, in this turn and in every later one.
const IMAGE_BYTES_MAX: u64 = 3 << 20;
/// For the same reason, the files of one message that are past this are only named.
const ENCLOSED_BYTES_MAX: u64 = 10 << 20;
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/// A longer text is left for the agent to search or page through.
const TEXT_BYTES_MAX: usize = 64 << 10;

pub async fn order(host: &Host, session: SessionId, Message { id, seq, from, purpose }: Message) -> Result<Order> {
    let (text, attachments) = match host.store.read(|view| view.event(session, seq))?.map(|event| event.body) {
        Some(Body::User { text, attachments, .. }) => (text, attachments),
        Some(Body::Goal { objective }) => (Goal::prompt(&objective), Vec::new()),
        Some(Body::Compact { focus }) => return Ok(Order::Compact { id, focus }),
        _ => return Err(phrase!("log-conflict", log = session)),
    };
    let mut prompt = Prompt { id, text, typed: from == Sender::Person, enclosures: Vec::new() };
    if !attachments.is_empty() {
        let files = host.home.attachments(session);
        let mut room = ENCLOSED_BYTES_MAX;
        prompt.enclosures =
            unblock(move || attachments.iter().map(|it| enclose(&files, it, &mut room)).collect()).await;
    }
    Ok(if purpose == Purpose::Steer { Order::Steer(prompt) } else { Order::Prompt(prompt) })
}

fn enclose(files: &Attachments, attachment: &Attachment, room: &mut u64) -> Enclosure {
    let note = format!("[banz] The user attached a file: {}", files.path(attachment).display());
    let content = match (attachment.bytes <= IMAGE_BYTES_MAX.min(*room)).then(|| files.read(attachment)) {
        None => return Enclosure { text: note, image: None },
        Some(Err(fault)) => {
            return Enclosure { text: format!("{note}\nTell them that it is lost. {fault}"), image: None };
        }
        Some(Ok(content)) => content,
    };
    *room -= attachment.bytes;
    let media_type = infer::get(&content).map(|kind| kind.mime_type()).filter(|it| IMAGE_TYPES.contains(it));
    let is_short_text = |text: &&str| text.len() <= TEXT_BYTES_MAX && !text.contains('\0');
    Enclosure {
        text: match str::from_utf8(&content).ok().filter(is_short_text) {
            Some(text) => format!("{note}\n<file>\n{text}\n</file>"),
            None => note,
        },
        image: media_type.map(|media_type| Image { media_type, base64: BASE64.encode(&content) }),
    }
}
