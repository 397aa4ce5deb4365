class_name KKHSpeech
extends RefCounted
## What a mouth does while a line is spoken. Any [KKHFace] can say it.
##
## Each maker runs on any thread, and on failure pushes an error and returns null.

enum Viseme { SIL, PP, FF, TH, DD, KK, CH, SS, NN, RR, AA, E, I, O, U }

var handle: KKHNative
## In seconds.
var duration := 0.0


## From English spelling, spread over [param seconds], or with 0 at a natural pace.
static func from_text(text: String, seconds := 0.0) -> KKHSpeech:
	return _wrap(KKHNative.speech_from_text(text, seconds))


## From a voice tool's timings. Each key has a start, a [enum Viseme] as viseme, and perhaps a strength.
static func from_visemes(keys: Array, seconds: float) -> KKHSpeech:
	return _wrap(KKHNative.speech_from_visemes(keys, seconds))


## From a recording of one voice, in any language and any format that Godot plays.
static func from_audio(stream: AudioStream) -> KKHSpeech:
	var rate := roundi(AudioServer.get_mix_rate())
	var playback := stream.instantiate_playback()
	playback.start()
	var frames := playback.mix_audio(1.0, roundi(stream.get_length() * rate))
	return _wrap(KKHNative.speech_from_audio(frames.to_byte_array().to_float32_array(), rate))


## Store these, and [method from_visemes] makes the same speech again.
func get_keys() -> Array:
	return KKHNative.speech_keys(handle)


static func _wrap(made: KKHNative) -> KKHSpeech:
	if not made:
		KKHLibrary.report()
		return null
	var speech := KKHSpeech.new()
	speech.handle = made
	speech.duration = KKHNative.speech_info(made).duration
	return speech
