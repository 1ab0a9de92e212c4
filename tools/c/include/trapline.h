/* Trapline's C interface; docs/c.md is its manual. Generated from tools/c/src. */

#ifndef TRAPLINE_H
#define TRAPLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a call gives back. After any but the first, `trapline_error` has the message, and no result is written.
typedef enum {
  TRAPLINE_CODE_OK,
  // A pointer is null, or text is not UTF-8.
  TRAPLINE_CODE_ARGUMENT,
  // The thing is gone, or the handle has been freed or is another thread's.
  TRAPLINE_CODE_STALE,
  // It is not JSON, or not of the form that is asked for.
  TRAPLINE_CODE_JSON,
  // The content does not load.
  TRAPLINE_CODE_CONTENT,
  // A level or an action names what does not exist, or holds a number out of bounds.
  TRAPLINE_CODE_REFUSED,
  // The bytes are not a save that this release can read.
  TRAPLINE_CODE_UNREADABLE,
  // A file or a folder could not be read, written or watched.
  TRAPLINE_CODE_IO,
  // It cannot be done from within a callback.
  TRAPLINE_CODE_BUSY,
  // A fault in Trapline itself. All that can still be done with that game is to free it.
  TRAPLINE_CODE_PANIC,
} TraplineCode;

// Pass over any that you do not know.
typedef enum {
  // The `source` part of `image` in `rect`, `mirrored` and then turned by `degrees`, with `color` as its tint.
  TRAPLINE_DRAW_KIND_IMAGE,
  // All of `rect`.
  TRAPLINE_DRAW_KIND_BOX,
  // The circle in `rect`.
  TRAPLINE_DRAW_KIND_CIRCLE,
  // Between `corners`.
  TRAPLINE_DRAW_KIND_TRIANGLE,
  // One line of `text`, as high as `rect`, which has no width. The share `align` of the line lies left of it.
  TRAPLINE_DRAW_KIND_TEXT,
  // Nothing to draw: a click in `rect` makes the choice `text`.
  TRAPLINE_DRAW_KIND_BUTTON,
} TraplineDrawKind;

typedef enum {
  TRAPLINE_TILE_FLOOR,
  TRAPLINE_TILE_WALL,
  TRAPLINE_TILE_WATER,
} TraplineTile;

// A running world. Only the thread that made it may use it. It is never 0.
typedef uint32_t TraplineGame;

// UTF-8 that ends with a zero.
typedef const char *TraplineText;

// A thing's id, which no other thing of its game ever has, and a save keeps. It is never 0.
typedef uint64_t TraplineId;

// Its top left corner and its size; y goes down.
typedef struct {
  double x;
  double y;
  double width;
  double height;
} TraplineRect;

typedef struct {
  // Four bytes a pixel, row by row from the top.
  const uint8_t *rgba;
  uint32_t width;
  uint32_t height;
  // Differs between images, and changes when one is edited: the key for a cache of textures.
  uint64_t fingerprint;
} TraplineImage;

typedef struct {
  TraplineDrawKind kind;
  // Red, green, blue and alpha.
  uint8_t color[4];
  TraplineRect rect;
  TraplineImage image;
  // Left, top, width and height, in pixels.
  uint32_t source[4];
  bool mirrored;
  // Clockwise about its centre.
  double degrees;
  // x and y of each.
  double corners[6];
  TraplineText text;
  double align;
} TraplineDraw;

typedef struct {
  // A WAV or Ogg Vorbis file; null if there is no sound.
  const uint8_t *bytes;
  size_t size;
  // Differs between files, and changes when one is edited: the key for a cache.
  uint64_t fingerprint;
  // 1 is as recorded.
  double volume;
  double pitch;
} TraplineSound;

typedef struct {
  uint64_t tick;
  // Its type, such as "damaged".
  TraplineText name;
  // All of it, as `trapline run --json` prints it.
  TraplineText json;
  // What a "sound" event plays.
  TraplineSound sound;
} TraplineEvent;

// Loaded content. Any thread may use it. It is never 0.
typedef uint32_t TraplineProject;

// A file in memory.
typedef struct {
  // From the project's root, such as "content/traps.toml".
  TraplineText path;
  const uint8_t *bytes;
  size_t size;
} TraplineFile;

// A Lua function or a verb for `effects` of your own.
typedef struct {
  TraplineText name;
  bool is_verb;
  // `game` is a handle for this call alone, to read and act on. `arguments` is JSON: a function's list of them,
  // or for a verb `{ "arguments": the line, "source": id, "target": id }`.
  //
  // Return true, with a function's result in `reply` as JSON if it has one; or false, with a message for the
  // designer. `reply` must outlast the return.
  bool (*call)(void *user, TraplineGame game, TraplineText arguments, TraplineText *reply);
  void *user;
} TraplineExtension;

// Where content comes from. Start with all zero, and fill in what you have.
typedef struct {
  // A project's folder, with its packs.
  TraplineText folder;
  // Laid over the folder's files, if there is a folder.
  const TraplineFile *files;
  size_t file_count;
  // A reload keeps those that the project has, and passes over these.
  const TraplineExtension *extensions;
  size_t extension_count;
} TraplineSource;

typedef struct {
  TraplineId id;
  // Its definition.
  TraplineText name;
  double x;
  double y;
  // Units a second, in the last tick.
  double vx;
  double vy;
  // Knockback and drift, in units a second, for a host that carries it.
  double push_x;
  double push_y;
  double speed;
  // Degrees clockwise from right.
  double facing;
  // Both are 0 if it has none.
  double health;
  double max_health;
  bool alive;
} TraplineThing;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Any other action, such as `{ "type": "act", "thing": 1, "name": "swing" }`.
TraplineCode trapline_act(TraplineGame game, TraplineText json);

// Holds a direction at full speed, until the next. Zero stops.
TraplineCode trapline_steer(TraplineGame game, TraplineId thing, double x, double y);

// For a host that owns a thing's position: it is there after the next tick, and sets off what lies on the way.
TraplineCode trapline_carry(TraplineGame game, TraplineId thing, double x, double y);

// Sets its `aim`, a point in the world.
TraplineCode trapline_aim(TraplineGame game, TraplineId thing, double x, double y);

// Spawns a thing as it is defined.
TraplineCode trapline_spawn(TraplineGame game, TraplineText name, double x, double y, TraplineId *thing);

// What shows in a part of the world, back to front, in world units.
TraplineCode trapline_scene(TraplineGame game, TraplineRect view, const TraplineDraw **draws, size_t *count);

// The HUD and any screen, in pixels, to draw over a picture of this size.
TraplineCode trapline_overlay(TraplineGame game, double width, double height, const TraplineDraw **draws, size_t *count);

// Why this thread's last failed call failed. It lasts until the next one that does.
TraplineText trapline_error(void);

// Takes the events so far, oldest first. They pile up until they are taken.
TraplineCode trapline_events(TraplineGame game, const TraplineEvent **events, size_t *count);

// The level's music, to loop.
TraplineCode trapline_music(TraplineGame game, TraplineSound *music);

// Begins a run. A null `level` is the project's first, and "" an empty floor without end.
TraplineCode trapline_game_new(TraplineProject project, TraplineText level, uint64_t seed, TraplineGame *game);

// Goes on from a save. Where the project has been edited since, the rules of a reload apply.
TraplineCode trapline_game_load(TraplineProject project, const uint8_t *bytes, size_t size, TraplineGame *game);

// Frees it, and all that its functions have given.
TraplineCode trapline_game_free(TraplineGame game);

// Takes up what `trapline_watch` has noticed, and runs one tick. There are 60 to a second.
TraplineCode trapline_step(TraplineGame game);

// The whole world and its content, as bytes that every later release reads.
TraplineCode trapline_save(TraplineGame game, const uint8_t **bytes, size_t *size);

// The same to a file, which is never left half written.
TraplineCode trapline_save_to(TraplineGame game, TraplineText path);

// Swaps in new content and keeps the live world; or, on any error, changes nothing.
TraplineCode trapline_reload(TraplineGame game, const TraplineSource *source);

// From now on each edit in a project's folder is reloaded, with a "reloaded" or "reload_failed" event.
// A null `folder` stops that.
TraplineCode trapline_watch(TraplineGame game, TraplineText folder);

// Checks content. If it does not load, the message is what `trapline check` would print.
TraplineCode trapline_project_load(const TraplineSource *source, TraplineProject *project);

// Its games play on.
TraplineCode trapline_project_free(TraplineProject project);

// The oldest living thing tagged `player`, or 0.
TraplineCode trapline_player(TraplineGame game, TraplineId *player);

// A thing that is in the world, alive or dead.
TraplineCode trapline_thing(TraplineGame game, TraplineId id, TraplineThing *thing);

// The things that reach into a rectangle, or all of them if that is null, oldest first.
TraplineCode trapline_things(TraplineGame game, const TraplineRect *within, const TraplineThing **things, size_t *count);

// What the tile under a point is or extends. All beyond the map is wall.
TraplineCode trapline_tile_at(TraplineGame game, double x, double y, TraplineTile *tile);

// The rest of a thing as JSON: its `kind`, `tags`, `stats`, `statuses`, `resources`, `actions`, `params` and
// `state`. For the id 0, that of the game: its `tick`, `level`, `tile_size`, `screen` and `state`.
TraplineCode trapline_describe(TraplineGame game, TraplineId id, TraplineText *json);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TRAPLINE_H */
