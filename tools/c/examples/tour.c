/* A tour of the C interface, which checks each thing that it shows. Its argument is a folder to write in. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "trapline.h"

#define CHECK(truth) \
  if (!(truth)) fprintf(stderr, "tour.c:%d: %s; the last error: %s\n", __LINE__, #truth, trapline_error()), exit(1)
#define TRY(call) CHECK((call) == TRAPLINE_CODE_OK)
#define FAILS(call, code, words) CHECK((call) == TRAPLINE_CODE_##code && strstr(trapline_error(), words))

#define CONTENT \
  "[actor.player]\nactions = ['pray']\n" \
  "[action.pray]\nscript = 'pray.lua'\n" \
  "[trap.spikes]\neffects = [{ damage = 10 }, { tax = 2 }]\n" \
  "[level.main]\nmap = 'P..^....'\nlegend = { P = 'player', '^' = 'spikes' }\n"

static const char PRAY[] =
    "function apply_effect(self, target)\n"
    "  target:heal(blessing(target).health)\n"
    "  world.screen({ title = 'Blessed', choices = { 'Amen' } })\n"
    "end";

static TraplineFile text_file(const char *path, const char *text) {
  return (TraplineFile){path, (const uint8_t *)text, strlen(text)};
}

/* A verb of our own. It may read the game and act on it, but the tick is still running. */
static bool tax(void *calls, TraplineGame game, TraplineText arguments, TraplineText *reply) {
  ++*(int *)calls;
  CHECK(strstr(arguments, "\"tax\":2") && strstr(arguments, "\"target\":1"));
  FAILS(trapline_step(game), BUSY, "callback");
  bool went_well = trapline_act(game, "{\"type\": \"verb\", \"target\": 1, \"entry\": {\"damage\": 2}}") == 0;
  *reply = went_well ? NULL : trapline_error();
  return went_well;
}

/* A Lua function of our own. */
static bool blessing(void *user, TraplineGame game, TraplineText arguments, TraplineText *reply) {
  (void)user, (void)game;
  CHECK(strcmp(arguments, "[1]") == 0);
  *reply = "{\"health\": 5}";
  return true;
}

/* Plays some ticks, and counts the events of one type. */
static int play(TraplineGame game, int ticks, const char *type) {
  int found = 0;
  while (ticks-- > 0) {
    const TraplineEvent *events;
    size_t count;
    TRY(trapline_step(game));
    TRY(trapline_events(game, &events, &count));
    for (size_t n = 0; n < count; n++) {
      if (strcmp(events[n].name, "script_error") == 0) puts(events[n].json), exit(1);
      found += strcmp(events[n].name, type) == 0;
    }
  }
  return found;
}

static TraplineThing player_of(TraplineGame game) {
  TraplineId id;
  TraplineThing player;
  TRY(trapline_player(game, &id));
  TRY(trapline_thing(game, id, &player));
  return player;
}

static int count_kind(const TraplineDraw *draws, size_t count, TraplineDrawKind kind) {
  int found = 0;
  while (count-- > 0) found += draws[count].kind == kind;
  return found;
}

static void walk_and_pray(TraplineGame game, const int *taxes) {
  TRY(trapline_steer(game, player_of(game).id, 1, 0));
  CHECK(play(game, 30, "damaged") == 2 && *taxes == 1);
  TraplineThing player = player_of(game);
  CHECK(player.health == 88 && player.x > 2 && player.vx > 3.9 && strcmp(player.name, "player") == 0);

  TraplineText json;
  TRY(trapline_act(game, "{\"type\": \"act\", \"thing\": 1, \"name\": \"pray\"}"));
  CHECK(player_of(game).health == 93);
  TRY(trapline_describe(game, 0, &json));
  CHECK(strstr(json, "\"choices\":[\"Amen\"]"));

  const TraplineDraw *draws;
  size_t count;
  TRY(trapline_overlay(game, 640, 360, &draws, &count));
  CHECK(count_kind(draws, count, TRAPLINE_DRAW_KIND_BUTTON) == 1 && strcmp(draws[count - 1].text, "Amen") == 0);
  TRY(trapline_act(game, "{\"type\": \"choose\", \"name\": \"Amen\"}"));
  TRY(trapline_scene(game, (TraplineRect){0, 0, 4, 0.5}, &draws, &count));
  CHECK(count_kind(draws, count, TRAPLINE_DRAW_KIND_BOX) >= 8 && count_kind(draws, count, TRAPLINE_DRAW_KIND_CIRCLE) == 1);
}

static void own_the_position(TraplineGame game) {
  TraplineId spikes;
  TraplineTile tile;
  const TraplineThing *things;
  size_t count;
  TRY(trapline_spawn(game, "spikes", 1, 0.25, &spikes));
  TRY(trapline_things(game, &(TraplineRect){0.9, 0, 0.2, 0.5}, &things, &count));
  CHECK(count == 1 && things[0].id == spikes);
  TRY(trapline_tile_at(game, 0.25, 0.25, &tile));
  CHECK(tile == TRAPLINE_TILE_FLOOR);
  TRY(trapline_carry(game, player_of(game).id, 0.25, 0.25));
  CHECK(play(game, 1, "triggered") == 1 && player_of(game).x == 0.25);
}

static void save_and_load(TraplineProject project, TraplineGame game) {
  const uint8_t *bytes;
  size_t size;
  TraplineGame loaded;
  TRY(trapline_save(game, &bytes, &size));
  FAILS(trapline_game_load(project, bytes, size / 2, &loaded), UNREADABLE, "save");
  TRY(trapline_game_load(project, bytes, size, &loaded));
  CHECK(player_of(loaded).health == player_of(game).health);
  TRY(trapline_game_free(loaded));
  FAILS(trapline_step(loaded), STALE, "freed");
}

static void reload(TraplineGame game) {
  TraplineFile files[] = {text_file("content/a.toml", "[actor.player]\nsped = 9")};
  FAILS(trapline_reload(game, &(TraplineSource){.files = files, .file_count = 1}), CONTENT, "`speed`");
  files[0] = text_file("content/a.toml", "[actor.player]\nspeed = 9");
  TRY(trapline_reload(game, &(TraplineSource){.files = files, .file_count = 1}));
  CHECK(play(game, 1, "reloaded") == 1 && player_of(game).speed == 9);
}

static void watch(TraplineGame game, const char *folder) {
  char path[4096];
  snprintf(path, sizeof path, "%s/content", folder);
  CHECK(mkdir(path, 0777) == 0);
  TRY(trapline_watch(game, folder));
  FILE *file = fopen(strcat(path, "/a.toml"), "w");
  CHECK(file && fputs("[actor.player]\nspeed = 2", file) >= 0 && fclose(file) == 0);
  for (int tries = 0; player_of(game).speed != 2; tries++) {
    CHECK(tries < 3000);
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    TRY(trapline_step(game));
  }
}

static void make_mistakes(TraplineProject project, TraplineGame game) {
  TraplineThing thing;
  TraplineId id;
  FAILS(trapline_project_load(NULL, &project), ARGUMENT, "`source` is null");
  FAILS(trapline_project_load(&(TraplineSource){.file_count = 1}, &project), ARGUMENT, "`files` is null");
  FAILS(trapline_game_new(project, "mian", 1, &game), REFUSED, "`main`");
  FAILS(trapline_game_new(game, NULL, 1, &game), STALE, "project");
  FAILS(trapline_step(0), STALE, "game");
  FAILS(trapline_thing(game, 1, NULL), ARGUMENT, "`thing` is null");
  FAILS(trapline_spawn(game, "\xff", 0, 0, &id), ARGUMENT, "UTF-8");
  FAILS(trapline_act(game, NULL), ARGUMENT, "`json` is null");
  FAILS(trapline_act(game, "{\"type\": \"use\""), JSON, "line 1");
  FAILS(trapline_act(game, "{\"type\": \"use\", \"who\": 1}"), JSON, "`who`");
  FAILS(trapline_carry(game, 1, 0.0 / 0.0, 0), REFUSED, "");
  FAILS(trapline_save_to(game, "/dev/null/a.save"), IO, "a.save");

  TRY(trapline_act(game, "{\"type\": \"remove\", \"thing\": 1}"));
  FAILS(trapline_thing(game, 1, &thing), STALE, "thing 1");
  FAILS(trapline_steer(game, 1, 1, 0), STALE, "thing 1");
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  int taxes = 0;
  TraplineFile files[] = {text_file("content/a.toml", CONTENT), text_file("scripts/pray.lua", PRAY)};
  TraplineExtension ours[] = {{"tax", true, tax, &taxes}, {"blessing", false, blessing, NULL}};
  TraplineSource source = {.files = files, .file_count = 2, .extensions = ours, .extension_count = 2};
  TraplineProject project;
  TraplineGame game;
  TRY(trapline_project_load(&source, &project));
  TRY(trapline_game_new(project, NULL, 7, &game));

  walk_and_pray(game, &taxes);
  own_the_position(game);
  save_and_load(project, game);
  reload(game);
  watch(game, arguments[1]);
  make_mistakes(project, game);

  TRY(trapline_game_free(game));
  TRY(trapline_project_free(project));
  puts("The tour is over.");
  return 0;
}
