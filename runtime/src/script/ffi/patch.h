/*
** What Trapline needs of Lua that its API does not give. Every file of Lua includes this one, and it works by
** redefining the macros that the file goes on to use, so Lua's source stays as released. It is written
** against one version, which Cargo.toml pins. `mod.rs` declares the same structs for Rust.
**
**   The same run everywhere   a fixed seed, our own `^`, `<` on strings by byte, a serial number on each table
**                             and closure, `#` that goes by no layout, and weak tables that wait for a sweep
**   Guarded tables            a write to `state`, `params` or a file's own table goes through Rust if it matters,
**                             so that these need no proxy and read at full speed
**   Speed                     a thing's methods, `state`, `params`, `x` and `y` take no call, nor do a few of `math`
**   Fuel                      an instruction that does much work pays for it, so that no clock is needed
**
** A state without a `Shared`, such as one of the host game's own, is neither guarded nor metered.
*/

extern double trapline_pow(double base, double exponent);
#define luai_numpow(L, a, b) ((void)L, (b) == 2 ? (a) * (a) : trapline_pow(a, b))

/* The sign of a NaN goes by the processor, so it is dropped wherever it would show. */
static inline double trapline_shown(double number) {
  static const union { unsigned long long bits; double number; } plain = {0x7ff8000000000000};
  return number == number ? number : plain.number;
}
#undef lua_number2str
#define lua_number2str(text, size, number) l_sprintf(text, size, LUA_NUMBER_FMT, trapline_shown(number))
#if defined(lstrlib_c)
#define luaL_checknumber(L, argument) trapline_shown((luaL_checknumber)(L, argument))
#endif

/* On Windows Lua writes `%a` itself, and refuses a precision. There the C library may pad where none is given. */
#if defined(lstrlib_c) && defined(_WIN32)
static int trapline_hex(char *text, size_t size, const char *format, double number) {
  int digits = 13;
  unsigned long long bits;
  if (format[2] != '\0') return snprintf(text, size, format, number);
  memcpy(&bits, &number, sizeof bits);
  for (; digits > 0 && (bits & 15) == 0; bits >>= 4) digits--;
  return snprintf(text, size, format[1] == 'a' ? "%.*a" : "%.*A", digits, number);
}
#define lua_number2strx(L, text, size, format, number) ((void)L, trapline_hex(text, size, format, number))
#endif

#define trapline_slot(L) (*(struct Shared **)((char *)(L) - LUA_EXTRASPACE))
struct Shared;
/* This runs before a new state makes its first object. */
#define luai_makeseed(L) (trapline_slot(L) = NULL, 0u)

#if defined(lapi_c) || defined(ldebug_c) || defined(ldo_c) || defined(lfunc_c) || defined(lgc_c) || defined(ltable_c) || defined(lvm_c)

#include <stdint.h>
#include <string.h>

#include "ldebug.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "lmem.h"
#include "lstring.h"
#include "ltable.h"
#include "lvm.h"

typedef struct Shared {
  uint64_t serial;     /* of the next table or closure */
  lua_CFunction store; /* makes the writes that a guard stops: (table, key, value) */
  int sweeping;        /* scripts' weak tables are weak during this collection */
  /* For `quick_field`. A member is a function, or a number that says where the field is. */
  const Table *thing_metatable;
  Table *thing_members;
  const void *located; /* the handle whose position this is, until Rust next runs */
  double position[2];
  int (*locate)(struct Shared *, const void *handle);
  lua_CFunction sqrt, max, min; /* for `quick_call` */
} Shared;

/* Follows each table in memory. */
typedef struct {
  uint64_t serial;
  uint32_t border; /* what `#` said last */
  uint32_t tag;    /* its guard, whether `next` has an index of it, and above those its account */
} Extra;

enum { FREE, CHANGED, KEPT, GUARD = 7, INDEXED = 8 };

#define extra(table) ((Extra *)((table) + 1))
#define guard(table) (extra(table)->tag & GUARD)

#undef sizeCclosure
#undef sizeLclosure
#define sizeCclosure(n) cast_int(offsetof(CClosure, upvalue) + sizeof(TValue) * (n) + sizeof(uint64_t))
#define sizeLclosure(n) cast_int(offsetof(LClosure, upvals) + sizeof(TValue *) * (n) + sizeof(uint64_t))

/* The count of the count hook is the fuel. What runs it out is stopped at the next instruction. */
static inline void burn(lua_State *L, size_t cost) {
  if (L != NULL && trapline_slot(L) != NULL)
    L->hookcount = (size_t)L->hookcount > cost ? L->hookcount - (int)cost : 1;
}

static inline uint64_t next_serial(lua_State *L) {
  return trapline_slot(L) != NULL ? trapline_slot(L)->serial++ : 0;
}

#endif

#if defined(ltable_c)

static GCObject *new_table(lua_State *L) {
  GCObject *table = luaC_newobj(L, LUA_VTABLE, sizeof(Table) + sizeof(Extra));
  Extra fresh = {next_serial(L), 0, FREE};
  *extra(gco2t(table)) = fresh;
  return table;
}

#define luaC_newobj(L, type, size) new_table(L)
#undef luaM_free
#define luaM_free(L, table) luaM_free_(L, table, sizeof(Table) + sizeof(Extra))

#elif defined(lfunc_c)

static GCObject *new_object(lua_State *L, int type, size_t size) {
  GCObject *object = luaC_newobj(L, type, size);
  if (novariant(type) == LUA_TFUNCTION) {
    uint64_t serial = next_serial(L);
    memcpy((char *)object + size - sizeof serial, &serial, sizeof serial);
  }
  return object;
}

#define luaC_newobj new_object

#elif defined(lgc_c)

/* When the collector runs differs from run to run. The runtime's own weak tables have a `!` in their mode. */
static const TValue *metamethod(global_State *g, Table *metatable, TMS event) {
  const TValue *found = gfasttm(g, metatable, event);
  const Shared *shared = trapline_slot(g->mainthread);
  if (found == NULL || event != TM_MODE || shared == NULL || shared->sweeping) return found;
  return ttisshrstring(found) && strchr(getstr(tsvalue(found)), '!') ? found : NULL;
}

#undef gfasttm
#define gfasttm metamethod

#elif defined(ldebug_c)

static const char *funcnamefromcode(lua_State *L, const Proto *p, int pc, const char **name);

const char *trapline_name_from_code(lua_State *L, const Proto *proto, int pc) {
  const char *name = NULL;
  return funcnamefromcode(L, proto, pc, &name) != NULL ? name : NULL;
}

#elif defined(ldo_c)

/* A circle of `__call` tables is followed within one instruction, with one more argument each time round. */
static const TValue *call_metamethod(lua_State *L, const TValue *callee, StkId slot) {
  burn(L, L->top.p - slot);
  if (L->top.p - slot > 10000 && L->hookcount == 1) luaG_runerror(L, "'__call' chain too long");
  return luaT_gettmbyobj(L, callee, TM_CALL);
}

#define luaT_gettmbyobj(L, callee, event) call_metamethod(L, callee, func)

/* A count hook has no use for a word of each return. The definition starts with `lua_State` and is renamed. */
#define rethook(state, ci, results) RETHOOK_##state, ci, results)
#define RETHOOK_lua_State tell_of_return(lua_State
#define RETHOOK_L if (L->hookmask != LUA_MASKCOUNT) tell_of_return(L

#elif defined(lvm_c) || defined(lapi_c)

static void store(lua_State *L, Table *table, const TValue *key, const TValue *value) {
  TValue function, subject;
  setfvalue(&function, trapline_slot(L)->store);
  sethvalue(L, &subject, table);
  luaT_callTM(L, &function, &subject, key, value);
}

static void overwrite(lua_State *L, Table *table, const TValue *slot, const TValue *value) {
  TValue key;
  size_t index = ((uintptr_t)slot - (uintptr_t)table->array) / sizeof(TValue);
  if (index < luaH_realasize(table)) {
    setivalue(&key, (lua_Integer)index + 1);
  } else {
    getnodekey(L, &key, nodefromval(slot));
  }
  store(L, table, &key, value);
}

/* In a `state`, one plain value in place of another needs no look. */
#define matters(table, v) \
  (guard(table) > CHANGED && (guard(table) != KEPT || ttisnil(v) || (iscollectable(v) && !ttisshrstring(v))))

/* The interpreter's own `pc` hides this one. It reloads its base at each instruction, as its hook is always set. */
static const Instruction *const pc = NULL;

#undef luaV_finishfastset
#define luaV_finishfastset(L, t, slot, v) { \
  if (l_unlikely(matters(hvalue(t), v))) { \
    if (pc != NULL) { L->ci->u.l.savedpc = pc; L->top.p = L->ci->top.p; } \
    overwrite(L, hvalue(t), slot, v); \
  } else { \
    setobj2t(L, cast(TValue *, slot), v); \
    luaC_barrierback(L, gcvalue(t), v); \
  } }

/* A list that a constructor made is as long as it was written, nils and all. */
#define luaH_resize(L, table, list, hash) (luaH_resize(L, table, list, hash), extra(table)->border = (list))
#define luaH_resizearray(L, table, list) (luaH_resizearray(L, table, list), extra(table)->border = (list))

/* From the last answer to the nearest border. Lua's own answer goes by how the table lies in memory. */
static lua_Unsigned length(lua_State *L, Table *table) {
  uint32_t last = extra(table)->border, border = last;
  while (border > 0 && isempty(luaH_getint(table, border))) border--;
  if (border == last)
    while (!isempty(luaH_getint(table, (lua_Integer)border + 1))) border++;
  burn(L, (border > last ? border - last : last - border) / 2);
  return extra(table)->border = border;
}

#if defined(lvm_c)

#define luaH_getn(table) length(L, table)

/* The one use of this is the last step of `luaV_finishset`, which has anchored the table. */
#define luaH_finishset(L, table, key, slot, v) { \
  if (l_unlikely((extra(table)->tag & (GUARD | INDEXED)) > CHANGED)) { \
    L->top.p--; \
    store(L, table, key, v); \
    return; \
  } \
  luaH_finishset(L, table, key, slot, v); }

extern int luaL_getmetafield(lua_State *L, int object, const char *name);
extern void lua_copy(lua_State *L, int from, int to);
extern void lua_settop(lua_State *L, int top);
extern void lua_settable(lua_State *L, int table);

static int forward(lua_State *L) {
  luaL_getmetafield(L, 1, "__newindex");
  lua_copy(L, -1, 1);
  lua_settop(L, 3);
  lua_settable(L, 1);
  return 0;
}

/* Each link of a chain costs, and a `__newindex` table is written to past its guard. */
static const TValue *chained(lua_State *L, Table *metatable, TMS event) {
  static const TValue forwarder = {{.f = forward}, LUA_VLCF};
  const TValue *found = fasttm(L, metatable, event);
  if (found == NULL || !ttistable(found)) return found;
  burn(L, 1);
  return event == TM_NEWINDEX && guard(hvalue(found)) > CHANGED ? &forwarder : found;
}

#undef fasttm
#define fasttm chained

static int compare(lua_State *L, const TString *a, const TString *b) {
  size_t left = tsslen(a), right = tsslen(b), shared = left < right ? left : right;
  int order = memcmp(getstr(a), getstr(b), shared);
  burn(L, shared / 64);
  return order != 0 ? order : (left > right) - (left < right);
}

/* Lua's own goes by the locale. Its definition starts with `const` and is renamed; its calls come here. */
#define l_strcmp(a, b) STRCMP_##a, b)
#define STRCMP_const by_locale(const
#define STRCMP_tsvalue(a) compare(L, tsvalue(a)

/* Lua's own, where the compiler can see it. */
static inline const TValue *field(Table *table, TString *key) {
  const Node *node = gnode(table, lmod(key->hash, sizenode(table)));
  for (; !(keyisshrstr(node) && keystrval(node) == key); node += gnext(node))
    if (gnext(node) == 0) return luaH_getshortstr(table, key);
  return gval(node);
}

#define luaH_getshortstr field

extern double sqrt(double);

static inline CallInfo *quick_call(lua_State *L, StkId callee, int results) {
  const Shared *shared = trapline_slot(L);
  if (ttislcf(s2v(callee)) && (results == 1 || results == LUA_MULTRET) && shared != NULL) {
    lua_CFunction function = fvalue(s2v(callee));
    const TValue *a = s2v(callee + 1), *b = s2v(callee + 2), *answer = NULL;
    TValue root;
    if (L->top.p == callee + 2 && function == shared->sqrt && ttisfloat(a)) {
      setfltvalue(&root, sqrt(fltvalue(a)));
      answer = &root;
    } else if (L->top.p == callee + 3 && (function == shared->max || function == shared->min) && ttisnumber(a) && ttisnumber(b)) {
      answer = (function == shared->max ? luaV_lessthan(L, a, b) : luaV_lessthan(L, b, a)) ? b : a;
    }
    if (answer != NULL) {
      setobj2s(L, callee, answer);
      L->top.p = callee + 1;
      return NULL;
    }
  }
  return luaD_precall(L, callee, results);
}

#define luaD_precall quick_call

/* As the thing's `__index` would answer, where that can be had at once. `binding.rs` numbers the members. */
static inline int quick_field(lua_State *L, const TValue *object, const TValue *key, StkId into) {
  Shared *shared = trapline_slot(L);
  const TValue *member;
  if (!ttisfulluserdata(object) || !ttisshrstring(key) || shared == NULL) return 0;
  if (uvalue(object)->metatable == NULL || uvalue(object)->metatable != shared->thing_metatable) return 0;
  member = luaH_getshortstr(shared->thing_members, tsvalue(key));
  if (ttisinteger(member)) {
    int place = (int)(ivalue(member) >> 8);
    const void *handle = getudatamem(uvalue(object));
    if (place == 0 || (place > 2 && shared->located != handle && !shared->locate(shared, handle))) return 0;
    if (place > 2) {
      setfltvalue(s2v(into), shared->position[place - 3]);
      return 1;
    }
    member = &uvalue(object)->uv[place - 1].uv;
  }
  if (ttisnil(member)) return 0;
  setobj2s(L, into, member);
  return 1;
}

/* Its definition starts with `lua_State` and is left alone. */
#define luaV_finishget(state, object, key, into, slot) FINISHGET_##state, object, key, into, slot)
#define FINISHGET_lua_State (luaV_finishget)(lua_State
#define FINISHGET_L finish_get(L
static inline void finish_get(lua_State *L, const TValue *object, TValue *key, StkId into, const TValue *slot) {
  if (!quick_field(L, object, key, into)) (luaV_finishget)(L, object, key, into, slot);
}

/* Spares a call for each instruction but the last. */
#define luaG_traceexec(L, pc) \
  (L->hookmask == LUA_MASKCOUNT && l_likely(L->hookcount > 1) ? (L->hookcount--, 1) : luaG_traceexec(L, pc))

#define luaS_eqlngstr(a, b) (burn(L, (a) == (b) ? 0 : (a)->u.lnglen / 64), luaS_eqlngstr(a, b))
#define luaH_get(table, key) \
  (ttislngstring(key) ? burn(L, tsvalue(key)->u.lnglen / 64) : (void)0, luaH_get(table, key))
#define luaT_getvarargs(L, ci, to, n) (burn(L, ci->u.l.nextraargs / 2), luaT_getvarargs(L, ci, to, n))
#define luaH_new(L) (burn(L, 16), luaH_new(L))
#define luaF_newLclosure(L, n) (burn(L, 16), luaF_newLclosure(L, n))
#define luaS_newlstr(L, text, size) (burn(L, 16), luaS_newlstr(L, text, size))
#define luaS_createlngstrobj(L, size) (burn(L, 16 + (size) / 32), luaS_createlngstrobj(L, size))
#define luaO_tostring(L, number) (burn(L, 64), luaO_tostring(L, number))

#else

#define luaO_str2num(text, number) (burn(L, 16 + strlen(text) / 4), luaO_str2num(text, number))

/* What Rust calls. An index is that of a value on the stack of the running C function. */
#define at(index) s2v(L->ci->func.p + (index))

void trapline_attach(lua_State *L, Shared *shared) { trapline_slot(L) = shared; }
int *trapline_fuel(lua_State *L) { return &L->hookcount; }
/* The depth of C calls, past 200 of which Lua takes it for a runaway recursion. */
uint32_t *trapline_depth(lua_State *L) { return &L->nCcalls; }
lua_Unsigned trapline_length(lua_State *L, int index) { return length(L, hvalue(at(index))); }

static inline const TValue *item(Table *table, lua_Integer index) {
  return l_castS2U(index) - 1 < table->alimit ? &table->array[index - 1] : luaH_getint(table, index);
}

/* Pushes an item of the table that the registry has under `key`, and says whether that is one. */
int trapline_push_item(lua_State *L, int key, lua_Integer index) {
  const TValue *found = item(hvalue(&G(L)->l_registry), key);
  if (!ttistable(found)) return 0;
  found = item(hvalue(found), index);
  if (isempty(found)) setnilvalue(s2v(L->top.p)); else setobj2s(L, L->top.p, found);
  L->top.p++;
  return 1;
}

/* Has the processor fetch, a link at a time, the handles after number `index` in that table, their states, and
** those states' keys. A large crowd's do not stay in its cache from one tick to the next. */
void trapline_prefetch(lua_State *L, int key, lua_Integer index) {
#if defined(__GNUC__)
  const TValue *handles = item(hvalue(&G(L)->l_registry), key);
  int links;
  for (links = 0; links < 3 && ttistable(handles); links++) {
    const TValue *handle = item(hvalue(handles), intop(+, index, 3 - links)), *state;
    const char *place;
    if (!ttisfulluserdata(handle)) continue;
    place = (const char *)uvalue(handle);
    if (links > 0) {
      if (uvalue(handle)->nuvalue == 0 || !ttistable(state = &uvalue(handle)->uv[0].uv)) continue;
      place = links == 1 ? (const char *)hvalue(state) : (const char *)hvalue(state)->node;
    }
    __builtin_prefetch(place);
    __builtin_prefetch(place + 64);
  }
#endif
}

/* 0 for anything but a table or a closure. */
uint64_t trapline_serial(lua_State *L, int index) {
  const TValue *value = at(index);
  uint64_t serial = 0;
  if (ttistable(value)) return extra(hvalue(value))->serial;
  if (ttisclosure(value)) {
    int n = clvalue(value)->c.nupvalues, size = ttisLclosure(value) ? sizeLclosure(n) : sizeCclosure(n);
    memcpy(&serial, (char *)clvalue(value) + size - sizeof serial, sizeof serial);
  }
  return serial;
}

void trapline_shrink(lua_State *L, int index, size_t count) {
  Table *table = hvalue(at(index));
  if ((size_t)luaH_realasize(table) + allocsizenode(table) > 8 * count + 32) (luaH_resize)(L, table, 0, count);
}

/* Room to spare, so that each name is found at the first try. */
void trapline_widen(lua_State *L, int index) {
  Table *table = hvalue(at(index));
  (luaH_resize)(L, table, luaH_realasize(table), 4 * sizenode(table));
}

/* NULL unless it is a file of the project. */
static const char *path_of(const Proto *proto, size_t *size) {
  if (proto->source == NULL || getstr(proto->source)[0] != '@') return NULL;
  *size = tsslen(proto->source) - 1;
  return getstr(proto->source) + 1;
}

const char *trapline_source(lua_State *L, int index, size_t *size) {
  return ttisLclosure(at(index)) ? path_of(clLvalue(at(index))->p, size) : NULL;
}

/* The path and line of running function number `skip` among those of the project, from the innermost. */
const char *trapline_line(lua_State *L, int skip, size_t *size, int *line) {
  const CallInfo *ci;
  for (ci = L->ci; ci != NULL; ci = ci->previous) {
    const char *path = isLua(ci) ? path_of(ci_func(ci)->p, size) : NULL;
    if (path != NULL && skip-- == 0) {
      *line = luaG_getfuncline(ci_func(ci)->p, pcRel(ci->u.l.savedpc, ci_func(ci)->p));
      return path;
    }
  }
  return NULL;
}

#include "frames.h"

#undef at
#endif
#endif
