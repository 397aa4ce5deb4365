#include "io/bvh/bvh.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_ROTATION = 3, /* channels are numbered as in channel_names */
    FIRST_SCALE = 6,
    CHANNEL_KINDS = 9
};

static const char *const channel_names[CHANNEL_KINDS] = {"Xposition", "Yposition", "Zposition",
                                                         "Xrotation", "Yrotation", "Zrotation",
                                                         "Xscale",    "Yscale",    "Zscale"};

typedef struct channel {
    uint16_t joint;
    uint16_t kind;
} channel;

typedef struct bvh_reader {
    kkh_arena *arena;
    kkh_text text;
    kkh_bvh bvh;
    kkh_error *error;
    uint16_t kinds_of[KKH_MAX_JOINTS]; /* a bit for each channel that the joint has */
    uint32_t channel_count;
    channel channels[CHANNEL_KINDS * KKH_MAX_JOINTS];
} bvh_reader;

#define FAIL(reader, ...) kkh_text_fail(&(reader)->text, (reader)->error, KKH_ERROR_FORMAT, __VA_ARGS__)

/* Words may be laid out over lines in any way. A comment ends a line, as does the mark that DOS put at the
 * end of a file. False when no word is left. */
static bool reach_word(kkh_text *text)
{
    text->line = kkh_span_trim(text->line);
    while (text->line.length == 0 || text->line.start[0] == '#' || text->line.start[0] == '\x1A') {
        text->line.length = 0;
        if (!kkh_text_next_line(text))
            return false;
    }
    return true;
}

static kkh_span next_word(kkh_text *text)
{
    (void)reach_word(text);
    return kkh_span_take_word(&text->line);
}

/* The words of `phrase` in any case, with any spaces or none between them. */
static bool take_phrase(kkh_text *text, const char *phrase)
{
    kkh_span words = kkh_span_of(phrase);
    for (kkh_span word = kkh_span_take_word(&words); word.length > 0; word = kkh_span_take_word(&words)) {
        if (!reach_word(text) || text->line.length < word.length)
            return false;
        for (size_t at = 0; at < word.length; at++)
            if (kkh_ascii_lower(text->line.start[at]) != kkh_ascii_lower(word.start[at]))
                return false;
        text->line = (kkh_span){text->line.start + word.length, text->line.length - word.length};
    }
    return true;
}

static kkh_status expect(bvh_reader *reader, const char *phrase, const char *shown)
{
    return take_phrase(&reader->text, phrase) ? KKH_OK : FAIL(reader, "expected \"%s\"", shown);
}

bool kkh_is_bvh(kkh_bytes bytes)
{
    kkh_text text;
    return kkh_text_open(&text, bytes.data, bytes.size, NULL) == KKH_OK && take_phrase(&text, "HIERARCHY");
}

static kkh_status read_number(bvh_reader *reader, float *value)
{
    (void)reach_word(&reader->text);
    KKH_TRY(kkh_text_float(&reader->text, value, reader->error));
    return fabsf(*value) <= 1e9f ? KKH_OK : FAIL(reader, "a number is over a billion");
}

/* A name may hold spaces, and ends at the brace or with its line. */
static kkh_span take_name(kkh_text *text)
{
    kkh_span name = text->line;
    const char *brace = name.length > 0 ? memchr(name.start, '{', name.length) : NULL;
    name.length = brace ? (size_t)(brace - name.start) : name.length;
    text->line = (kkh_span){name.start + name.length, text->line.length - name.length};
    return kkh_span_trim(name);
}

static kkh_status open_joint(bvh_reader *reader, bool is_end, uint32_t *current)
{
    kkh_bvh *bvh = &reader->bvh;
    const kkh_span written = take_name(&reader->text);
    if (bvh->joint_count == KKH_MAX_JOINTS || written.length > KKH_BVH_MAX_NAME)
        return kkh_text_fail(&reader->text, reader->error, KKH_ERROR_TOO_LARGE,
                             "over %d joints, or a name over %d bytes", KKH_MAX_JOINTS, KKH_BVH_MAX_NAME);
    char end_name[KKH_BVH_MAX_NAME + 8] = "";
    if (is_end)
        (void)snprintf(end_name, sizeof end_name, "%.255s_End", bvh->joints[*current].name);
    const kkh_span name = is_end ? kkh_span_of(end_name) : written;
    kkh_bvh_joint *joint = &bvh->joints[bvh->joint_count];
    *joint =
        (kkh_bvh_joint){.name = kkh_arena_text(reader->arena, name.start, name.length), .parent = *current};
    if (!joint->name)
        return kkh_fail_memory(reader->error);
    *current = bvh->joint_count++;
    KKH_TRY(expect(reader, "{", "{"));
    KKH_TRY(expect(reader, "OFFSET", "OFFSET"));
    KKH_TRY(read_number(reader, &joint->offset.x));
    KKH_TRY(read_number(reader, &joint->offset.y));
    return read_number(reader, &joint->offset.z);
}

static kkh_status read_channels(bvh_reader *reader, uint32_t joint)
{
    uint32_t count = 0;
    (void)reach_word(&reader->text);
    KKH_TRY(kkh_text_index(&reader->text, &count, reader->error));
    for (uint32_t at = 0; at < count; at++) {
        const kkh_span word = next_word(&reader->text);
        uint16_t kind = 0;
        while (kind < CHANNEL_KINDS && !kkh_span_equals_any_case(word, channel_names[kind]))
            kind++;
        if (kind == CHANNEL_KINDS)
            return FAIL(reader, "\"%.*s\" is not a position or rotation channel", KKH_SPAN_ARGS(word));
        if (reader->kinds_of[joint] & 1u << kind)
            return FAIL(reader, "the joint has %s twice", channel_names[kind]);
        reader->kinds_of[joint] |= (uint16_t)(1u << kind);
        reader->channels[reader->channel_count++] = (channel){(uint16_t)joint, kind};
    }
    return KKH_OK;
}

static kkh_status read_hierarchy(bvh_reader *reader)
{
    KKH_TRY(expect(reader, "HIERARCHY", "HIERARCHY"));
    for (uint32_t current = KKH_NONE;;) {
        const kkh_span word = next_word(&reader->text);
        const bool inside = current != KKH_NONE;
        if (word.length == 0)
            return FAIL(reader, "the file ends before its MOTION");
        if (!inside && reader->bvh.joint_count > 0 && kkh_span_equals_any_case(word, "MOTION"))
            return KKH_OK;
        if (kkh_span_equals_any_case(word, inside ? "JOINT" : "ROOT"))
            KKH_TRY(open_joint(reader, false, &current));
        else if (inside &&
                 (kkh_span_equals_any_case(word, "End") || kkh_span_equals_any_case(word, "EndSite")))
            KKH_TRY(open_joint(reader, true, &current));
        else if (inside && kkh_span_equals_any_case(word, "CHANNELS"))
            KKH_TRY(read_channels(reader, current));
        else if (inside && kkh_span_equals(word, "}"))
            current = reader->bvh.joints[current].parent;
        else
            return FAIL(reader, "\"%.*s\" does not belong here; check the braces", KKH_SPAN_ARGS(word));
    }
}

static kkh_status read_timing(bvh_reader *reader)
{
    kkh_bvh *bvh = &reader->bvh;
    KKH_TRY(expect(reader, "Frames :", "Frames:"));
    KKH_TRY(kkh_text_index(&reader->text, &bvh->frame_count, reader->error));
    if (bvh->frame_count == 0 || reader->channel_count == 0)
        return FAIL(reader, "it has no frames, or no channels");
    /* Before anything is allocated: a number takes two bytes at the least. */
    if (2 * (uint64_t)bvh->frame_count * reader->channel_count > reader->text.unread.length)
        return FAIL(reader, "the file is too short for %u frames", (unsigned)bvh->frame_count);
    if (bvh->frame_count > KKH_BVH_MAX_FRAMES)
        return kkh_text_fail(&reader->text, reader->error, KKH_ERROR_TOO_LARGE, "over %d frames",
                             KKH_BVH_MAX_FRAMES);
    KKH_TRY(expect(reader, "Frame Time :", "Frame Time:"));
    KKH_TRY(read_number(reader, &bvh->frame_time));
    if (bvh->frame_time < 0.0f || (bvh->frame_time == 0.0f && bvh->frame_count > 1))
        return FAIL(reader, "the frame time is not above 0");
    return KKH_OK;
}

static kkh_status allocate_frames(bvh_reader *reader)
{
    const size_t frame_count = reader->bvh.frame_count;
    for (uint32_t index = 0; index < reader->bvh.joint_count; index++) {
        kkh_bvh_joint *joint = &reader->bvh.joints[index];
        if (reader->kinds_of[index] % (1 << FIRST_SCALE) >> FIRST_ROTATION)
            joint->rotations = KKH_NEW(reader->arena, float, 4 * frame_count);
        if (reader->kinds_of[index] % (1 << FIRST_ROTATION))
            joint->translations = KKH_NEW(reader->arena, float, 3 * frame_count);
        for (size_t frame = 0; joint->rotations && frame < frame_count; frame++)
            joint->rotations[4 * frame + 3] = 1.0f;
        for (size_t frame = 0; joint->translations && frame < frame_count; frame++)
            kkh_v3_put(joint->translations, frame, joint->offset);
    }
    return reader->arena->failed ? kkh_fail_memory(reader->error) : KKH_OK;
}

static void turn(float *rotation, uint32_t axis, float degrees)
{
    float direction[3] = {0.0f, 0.0f, 0.0f};
    direction[axis] = 1.0f;
    kkh_quat q;
    memcpy(&q, rotation, sizeof q);
    q = kkh_quat_mul(q, kkh_quat_from_axis_angle(kkh_v3_at(direction, 0), degrees * (KKH_PI / 180.0f)));
    memcpy(rotation, &q, sizeof q);
}

/* A frame may be wrapped over lines, but it ends with one, so a lost number cannot shift the rest. */
static kkh_status read_frame(bvh_reader *reader, size_t frame)
{
    const uint32_t first_line = reach_word(&reader->text) ? reader->text.line_number : 0;
    for (uint32_t at = 0; at < reader->channel_count; at++) {
        const channel each = reader->channels[at];
        const kkh_bvh_joint *joint = &reader->bvh.joints[each.joint];
        float value = 0.0f;
        if (!reach_word(&reader->text))
            return FAIL(reader, "the file ends in frame %zu of %u", frame + 1,
                        (unsigned)reader->bvh.frame_count);
        KKH_TRY(read_number(reader, &value));
        if (each.kind < FIRST_ROTATION)
            joint->translations[3 * frame + each.kind] = value;
        else if (each.kind >= FIRST_SCALE && fabsf(value - 1.0f) > 0.01f)
            return FAIL(reader, "\"%s\" is scaled, and a scale other than 1 cannot be played", joint->name);
        else if (each.kind < FIRST_SCALE && value != 0.0f)
            turn(joint->rotations + 4 * frame, each.kind - (uint32_t)FIRST_ROTATION, value);
    }
    const uint32_t last_line = reader->text.line_number;
    if (reach_word(&reader->text) && reader->text.line_number == last_line)
        return kkh_fail(reader->error, KKH_ERROR_FORMAT, "line %u: frame %zu does not have %u numbers",
                        (unsigned)first_line, frame + 1, (unsigned)reader->channel_count);
    return KKH_OK;
}

/* Most writers give a joint's whole translation, but MakeHuman's give only its change, which is near zero.
 * A root's is always whole. */
static bool translations_are_changes(const kkh_bvh *bvh)
{
    float from_zero = 0.0f;
    float from_offset = 0.0f;
    for (const kkh_bvh_joint *joint = bvh->joints; joint < bvh->joints + bvh->joint_count; joint++) {
        if (joint->translations && joint->parent != KKH_NONE) {
            from_zero += kkh_v3_length(kkh_v3_at(joint->translations, 0));
            from_offset += kkh_v3_distance(kkh_v3_at(joint->translations, 0), joint->offset);
        }
    }
    return from_zero < 0.25f * from_offset;
}

static void add_offsets(bvh_reader *reader)
{
    for (uint32_t at = 0; at < reader->channel_count; at++) {
        const channel each = reader->channels[at];
        const kkh_bvh_joint *joint = &reader->bvh.joints[each.joint];
        if (each.kind >= FIRST_ROTATION || joint->parent == KKH_NONE)
            continue;
        const float offset[3] = {joint->offset.x, joint->offset.y, joint->offset.z};
        for (size_t frame = 0; frame < reader->bvh.frame_count; frame++)
            joint->translations[3 * frame + each.kind] += offset[each.kind];
    }
}

kkh_status kkh_bvh_read(kkh_arena *arena, const void *data, size_t size, kkh_bvh *bvh, kkh_error *error)
{
    bvh_reader *reader = KKH_NEW(arena, bvh_reader, 1);
    kkh_bvh_joint *joints = KKH_NEW_RAW(arena, kkh_bvh_joint, KKH_MAX_JOINTS);
    if (!reader || !joints)
        return kkh_fail_memory(error);
    reader->arena = arena;
    reader->error = error;
    reader->bvh.joints = joints;
    KKH_TRY(kkh_text_open(&reader->text, data, size, error));
    KKH_TRY(read_hierarchy(reader));
    KKH_TRY(read_timing(reader));
    KKH_TRY(allocate_frames(reader));
    for (size_t frame = 0; frame < reader->bvh.frame_count; frame++)
        KKH_TRY(read_frame(reader, frame));
    if (reach_word(&reader->text))
        return FAIL(reader, "there is more than the %u frames that \"Frames:\" states",
                    (unsigned)reader->bvh.frame_count);
    if (translations_are_changes(&reader->bvh))
        add_offsets(reader);
    *bvh = reader->bvh;
    kkh_arena_free(arena, reader);
    return KKH_OK;
}
