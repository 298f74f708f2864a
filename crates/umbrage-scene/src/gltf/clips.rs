//! glTF animations as channels of a rig.

use std::{collections::HashSet, sync::Arc};

use super::{document::Document, schema};
use crate::{
    Error,
    animation::{Channel, Property, Rig, Track},
};

/// Plays every clip together, except those that would fight an earlier one over a property, as a
/// character's walk and run do. Returns how many were left out.
pub(super) fn play(
    document: &Document,
    rig_nodes: &[usize],
    rig: &mut Rig,
) -> Result<usize, Error> {
    let (mut driven, mut left_out) = (HashSet::new(), 0);
    for (index, clip) in document.root.animations.iter().enumerate() {
        let channels = channels(document, clip, rig_nodes, &format!("animations[{index}]"))?;
        let targets = || channels.iter().map(|channel| (channel.node, channel.property));
        if targets().any(|target| driven.contains(&target)) {
            left_out += 1;
        } else {
            driven.extend(targets());
            rig.channels.extend(channels);
        }
    }
    Ok(left_out)
}

fn channels(
    document: &Document,
    clip: &schema::Animation,
    rig_nodes: &[usize],
    clip_place: &str,
) -> Result<Vec<Channel>, Error> {
    let mut channels = Vec::new();
    for (index, schema::Channel { sampler, target }) in clip.channels.iter().enumerate() {
        let (node, property) = match (target.node, target.path.as_str()) {
            (Some(node), "translation") => (node, Property::Translation),
            (Some(node), "rotation") => (node, Property::Rotation),
            (Some(node), "scale") => (node, Property::Scale),
            (Some(node), "weights") => (node, Property::MorphWeights),
            // Any other target belongs to an extension.
            _ => continue,
        };
        let place = format!("{clip_place}.channels[{index}]");
        let node = *document.get(rig_nodes, node, format_args!("{place}.target.node"))?;
        let keys = document.get(&clip.samplers, *sampler, format_args!("{place}.sampler"))?;
        let track = track(document, keys, property, &format!("{clip_place}.samplers[{sampler}]"))?;
        channels.push(Channel {
            node,
            property,
            track: Arc::new(track),
            period_s: 0.0,
            phase_s: 0.0,
        });
    }
    let period_s = channels.iter().map(|channel| channel.track.end_s()).fold(0.0, f64::max);
    Ok(channels.into_iter().map(|channel| Channel { period_s, ..channel }).collect())
}

fn track(
    document: &Document,
    keys: &schema::Keys,
    property: Property,
    place: &str,
) -> Result<Track, Error> {
    let times_s = document.numbers(keys.input, 1, format_args!("{place}.input"))?;
    if times_s.is_empty() || !times_s.is_sorted() {
        return Err(document.invalid(place, "needs at least one key, and times that increase"));
    }
    let width = match property {
        Property::Translation | Property::Scale => 3,
        Property::Rotation => 4,
        Property::MorphWeights => 1,
    };
    let values = document.numbers(keys.output, width, format_args!("{place}.output"))?;
    let (found, needed) =
        (values.len() / width, times_s.len() * keys.interpolation.elements_per_key());
    // Weights come one for each morph target.
    if found != needed && !(property == Property::MorphWeights && found.is_multiple_of(needed)) {
        return Err(
            document.invalid(place, format!("has {found} outputs, but its keys need {needed}"))
        );
    }
    Ok(Track { interpolation: keys.interpolation, times_s, values })
}
