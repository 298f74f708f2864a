//! What xdotool cannot do: read the screen, and drop a file as a file manager does.

use std::path::Path;

use image::RgbImage;
use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, ImageFormat, PropMode,
            SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
        },
    },
    wrapper::ConnectionExt as _,
};

const XDND_VERSION: u32 = 5;

pub fn screenshot() -> RgbImage {
    let (x, screen) = x11rb::connect(None).unwrap();
    let screen = &x.setup().roots[screen];
    let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
    let image = x.get_image(ImageFormat::Z_PIXMAP, screen.root, 0, 0, width, height, !0).unwrap();
    let bytes = image.reply().unwrap().data;
    let pixels = bytes.chunks(4).flat_map(|bgrx| [bgrx[2], bgrx[1], bgrx[0]]);
    RgbImage::from_vec(width.into(), height.into(), pixels.collect()).unwrap()
}

/// The source's side of the XDND protocol.
pub fn drop_file(target: u32, path: &Path) {
    let (x, screen) = x11rb::connect(None).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, root) = (x.generate_id().unwrap(), x.setup().roots[screen].root);
    x.create_window(
        0,
        source,
        root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &CreateWindowAux::new(),
    )
    .unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let send = |message: &str, [a, b, c, d]: [u32; 4]| {
        let event = ClientMessageEvent::new(32, target, atom(message), [source, a, b, c, d]);
        x.send_event(false, target, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    };
    send("XdndEnter", [XDND_VERSION << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [0, 300 << 16 | 300, CURRENT_TIME, atom("XdndActionCopy")]);

    let uri = format!("file://{}\r\n", path.display()).replace(' ', "%20");
    loop {
        match x.wait_for_event().unwrap() {
            Event::SelectionRequest(asked) => {
                x.change_property8(
                    PropMode::REPLACE,
                    asked.requestor,
                    asked.property,
                    asked.target,
                    uri.as_bytes(),
                )
                .unwrap();
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    sequence: 0,
                    time: asked.time,
                    requestor: asked.requestor,
                    selection: asked.selection,
                    target: asked.target,
                    property: asked.property,
                };
                x.send_event(false, asked.requestor, EventMask::NO_EVENT, answer).unwrap();
                send("XdndDrop", [0, CURRENT_TIME, 0, 0]);
            }
            Event::ClientMessage(message) if message.type_ == atom("XdndFinished") => return,
            _ => {}
        }
    }
}
