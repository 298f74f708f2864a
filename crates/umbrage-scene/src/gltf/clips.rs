//! glTF animations as channels of a rig.

use std::{collections::HashSet, sync::Arc};

use super::{document::Document, schema};
use crate::{
    Choice, Error,
    animation::{Channel, Property, Rig, Track},
    options::choose,
};

/// Plays the wanted clip, or else every clip together, except those that would fight an earlier one
/// over a property, as a character's walk and run do. Only those that play are read.
pub(super) fn play(
    document: &Document,
    rig_nodes: &[usize],
    wanted: &Option<String>,
    rig: &mut Rig,
) -> Result<Vec<Choice>, Error> {
    let clips = &document.root.animations;
    let wanted = choose("clip", wanted, clips.iter().map(|clip| &clip.name))?;
    let (mut driven, mut choices) = (HashSet::new(), Vec::new());
    for (index, clip) in clips.iter().enumerate() {
        let targets = || clip.channels.iter().filter_map(target);
        let is_free = !targets().any(|target| driven.contains(&target));
        let is_used = wanted.map_or(is_free, |wanted| wanted == index);
        if is_used {
            driven.extend(targets());
            rig.channels.extend(channels(
                document,
                clip,
                rig_nodes,
                &format!("animations[{index}]"),
            )?);
        }
        choices.push(Choice { name: clip.name.clone(), is_used });
    }
    let left_out = choices.iter().filter(|choice| !choice.is_used).count();
    if left_out > 0 && wanted.is_none() {
        document.note("clips", || {
            format!("clips not played, as an earlier one moves the same nodes: {left_out}")
        });
    }
    Ok(choices)
}

/// The file's node that a channel drives, and in what. Any other target belongs to an extension.
fn target(channel: &schema::Channel) -> Option<(usize, Property)> {
    let property = match channel.target.path.as_str() {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::MorphWeights,
        _ => return None,
    };
    Some((channel.target.node?, property))
}

fn channels(
    document: &Document,
    clip: &schema::Animation,
    rig_nodes: &[usize],
    clip_place: &str,
) -> Result<Vec<Channel>, Error> {
    let mut channels = Vec::new();
    for (index, channel) in clip.channels.iter().enumerate() {
        let Some((node, property)) = target(channel) else { continue };
        let (place, sampler) = (format!("{clip_place}.channels[{index}]"), channel.sampler);
        let node = *document.get(rig_nodes, node, format_args!("{place}.target.node"))?;
        let keys = document.get(&clip.samplers, sampler, format_args!("{place}.sampler"))?;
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
    let mut times_s = document.numbers(keys.input, 1, format_args!("{place}.input"))?;
    if times_s.is_empty() {
        return Err(document.invalid(place, "needs at least one key"));
    }
    // Exporters that round their times leave some keys at or just before the one they follow.
    for key in 1..times_s.len() {
        times_s[key] = times_s[key].max(times_s[key - 1]);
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
