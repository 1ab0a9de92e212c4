/*
** `wait`: copies the running Lua functions into a list, and later builds their calls again and goes on.
** A coroutine would do that too, but nothing can save one, or move it to other code. Part of `patch.h`.
**
** The list holds, for each frame from the outermost: its function, its varargs, and its registers below the call.
*/

#include "lopcodes.h"

typedef struct {
  int pc; /* of the call that it is in */
  int registers;
  int varargs;
} Frame;

typedef struct {
  const Frame *frames;
  size_t count;
} Frames;

enum { IN_CALLBACK = -1, IN_METAMETHOD = -2, HAS_CLOSE = -3 };

#define proto_at(index) (clLvalue(at(index))->p)

extern int trapline_thaw(lua_State *L);

static int is_call(Instruction i) {
  return GET_OPCODE(i) == OP_CALL || GET_OPCODE(i) == OP_TAILCALL || GET_OPCODE(i) == OP_TFORCALL;
}

/* The register of the function that a call calls. */
static int callee(Instruction i) { return GETARG_A(i) + (GET_OPCODE(i) == OP_TFORCALL ? 4 : 0); }

const CallInfo *trapline_running(lua_State *L) { return L->ci; }

/* How many Lua functions lie between `base` and the running C function, or why they cannot be copied. */
int trapline_count_frames(lua_State *L, const CallInfo *base) {
  const CallInfo *ci;
  int count = 0;
  for (ci = L->ci->previous; ci != base && isLua(ci); ci = ci->previous, count++)
    if (!is_call(ci->u.l.savedpc[-1])) return IN_METAMETHOD;
  if (ci != base && !(ci->previous == base && ttislcf(s2v(ci->func.p)) && fvalue(s2v(ci->func.p)) == trapline_thaw))
    return IN_CALLBACK;
  if (L->tbclist.p > ci->func.p && L->tbclist.p != L->stack.p) return HAS_CLOSE;
  return count;
}

/* Fills in `frames`, and says how many values they have. */
size_t trapline_measure_frames(lua_State *L, Frame *frames, int count) {
  const CallInfo *ci = L->ci;
  size_t size = 0;
  while (count-- > 0) {
    const Proto *proto = ci_func(ci = ci->previous)->p;
    Frame frame = {pcRel(ci->u.l.savedpc, proto), callee(ci->u.l.savedpc[-1]), proto->is_vararg ? ci->u.l.nextraargs : 0};
    size += 1 + frame.varargs + frame.registers;
    frames[count] = frame;
  }
  return size;
}

/* The list is new, and has room for `size` values. */
void trapline_freeze(lua_State *L, int list, const Frame *frames, int count, size_t size) {
  const CallInfo *ci = L->ci;
  TValue *next = hvalue(at(list))->array + size;
  int n;
  while (count-- > 0) {
    ci = ci->previous;
    for (n = frames[count].registers; n > 0; n--) setobj(L, --next, s2v(ci->func.p + n));
    for (n = 1; n <= frames[count].varargs; n++) setobj(L, --next, s2v(ci->func.p - n));
    setobj(L, --next, s2v(ci->func.p));
  }
  if (isblack(gcvalue(at(list)))) luaC_barrierback_(L, gcvalue(at(list)));
}

static void push_item(lua_State *L, Table *list, lua_Integer index) {
  const TValue *item = luaH_getint(list, index);
  if (isempty(item)) setnilvalue(s2v(L->top.p)); else setobj2s(L, L->top.p, item);
  L->top.p++;
}

/* (frames, list, what the wait returns...). It gives the first result of the outermost function. */
int trapline_thaw(lua_State *L) {
  const Frames *frozen = pvalue(at(1));
  const CallInfo *own = L->ci;
  Table *list = hvalue(at(2));
  int given = cast_int(L->top.p - own->func.p) - 3, wanted = 1, n;
  lua_Integer next = 1;
  size_t nth;
  for (nth = 0; nth < frozen->count; nth++) {
    const Frame *frame = &frozen->frames[nth];
    const Proto *proto = clLvalue(luaH_getint(list, next))->p;
    Instruction call = proto->code[frame->pc];
    CallInfo *ci;
    luaD_checkstack(L, 1 + proto->numparams + frame->varargs);
    push_item(L, list, next++);
    for (n = 0; n < proto->numparams; n++) setnilvalue(s2v(L->top.p++));
    for (n = 0; n < frame->varargs; n++) push_item(L, list, next++);
    ci = luaD_precall(L, L->top.p - 1 - proto->numparams - frame->varargs, wanted);
    ci->u.l.savedpc = proto->code + frame->pc + 1;
    if (proto->is_vararg) luaT_adjustvarargs(L, proto->numparams, ci, proto);
    if (nth == 0) ci->callstatus = CIST_FRESH;
    L->top.p = ci->func.p + 1;
    for (n = 0; n < frame->registers; n++) push_item(L, list, next++);
    wanted = GET_OPCODE(call) == OP_TAILCALL ? LUA_MULTRET : GETARG_C(call) - (GET_OPCODE(call) == OP_CALL);
  }
  if (wanted == LUA_MULTRET) wanted = given;
  luaD_checkstack(L, wanted);
  for (n = 0; n < wanted; n++, L->top.p++)
    if (n < given) { setobjs2s(L, L->top.p, own->func.p + 3 + n); } else setnilvalue(s2v(L->top.p));
  luaV_execute(L, L->ci);
  return 1;
}

/* The rest reads the code of the Lua function at `index`. */

int trapline_code_size(lua_State *L, int index) { return ttisLclosure(at(index)) ? proto_at(index)->sizecode : 0; }

int trapline_is_vararg(lua_State *L, int index) { return ttisLclosure(at(index)) && proto_at(index)->is_vararg; }

/* The register of the callee, or -1 if there is no call at `pc`. */
int trapline_callee(lua_State *L, int index, int pc) {
  return is_call(proto_at(index)->code[pc]) ? callee(proto_at(index)->code[pc]) : -1;
}

int trapline_line_at(lua_State *L, int index, int pc) { return luaG_getfuncline(proto_at(index), pc); }

extern const char *trapline_name_from_code(lua_State *L, const Proto *proto, int pc);
const char *trapline_callee_name(lua_State *L, int index, int pc) {
  return trapline_name_from_code(L, proto_at(index), pc);
}

/* NULL for a register that holds part of an expression. */
const char *trapline_local(lua_State *L, int index, int pc, int r) { return luaF_getlocalname(proto_at(index), r + 1, pc); }

static int captures(const Proto *closure, int r) {
  int n;
  for (n = 0; n < closure->sizeupvalues; n++)
    if (closure->upvalues[n].instack && closure->upvalues[n].idx == r) return 1;
  return 0;
}

enum { PASSES, READS, OVERWRITES };

/* What the instruction at `pc` does with register `r`, or with the varargs if that is -1; and where it leads. */
int trapline_use(lua_State *L, int index, int pc, int r, int next[2]) {
  const Proto *proto = proto_at(index);
  Instruction i = proto->code[pc];
  OpCode op = GET_OPCODE(i);
  int a = GETARG_A(i), b = getarg(i, POS_B, SIZE_B), c = getarg(i, POS_C, SIZE_C), far = getarg(i, POS_Bx, SIZE_Bx);
  int value = !(i & (1u << POS_k)) && r == c, reads = 0, writes = testAMode(op) && r == a;
  next[0] = pc + 1;
  next[1] = testTMode(op) ? pc + 2 : -1;
  switch (op) {
    case OP_MOVE: case OP_GETI: case OP_GETFIELD: case OP_UNM: case OP_BNOT: case OP_NOT: case OP_LEN:
      reads = r == b; break;
    case OP_GETTABLE: reads = r == b || r == c; break;
    case OP_SELF: reads = r == b || value; writes |= r == a + 1; break;
    case OP_SETTABUP: reads = value; break;
    case OP_SETTABLE: reads = r == a || r == b || value; break;
    case OP_SETI: case OP_SETFIELD: reads = r == a || value; break;
    case OP_SETUPVAL: case OP_TBC: case OP_TEST: case OP_EQK:
    case OP_EQI: case OP_LTI: case OP_LEI: case OP_GTI: case OP_GEI:
      reads = r == a; break;
    case OP_EQ: case OP_LT: case OP_LE: reads = r == a || r == b; break;
    case OP_TESTSET: reads = r == b; writes = 0; next[0] = pc + 2; next[1] = r == a ? -1 : pc + 1; break;
    case OP_LFALSESKIP: next[0] = pc + 2; break;
    case OP_LOADNIL: writes = r >= a && r <= a + b; break;
    case OP_CONCAT: reads = r >= a && r < a + b; break;
    case OP_JMP: next[0] += GETARG_sJ(i); break;
    case OP_CALL: case OP_TAILCALL: reads = r >= a && (b == 0 || r < a + b); writes = r >= a; break;
    case OP_RETURN: reads = r >= a && (b == 0 || r < a + b - 1); next[0] = -1; break;
    case OP_RETURN1: reads = r == a; next[0] = -1; break;
    case OP_RETURN0: next[0] = -1; break;
    case OP_FORPREP: reads = r >= a && r < a + 3; writes = r == a + 3; next[1] = pc + far + 2; break;
    case OP_FORLOOP: reads = r >= a && r < a + 3; writes = r == a + 3; next[1] = pc + 1 - far; break;
    case OP_TFORPREP: reads = r >= a && r < a + 4; next[0] += far; break;
    case OP_TFORCALL: reads = r >= a && r < a + 3; writes = r >= a + 4; break;
    case OP_TFORLOOP: reads = r == a + 4; writes = 0; next[1] = pc + 1 - far; break;
    case OP_SETLIST: reads = r >= a && (b == 0 || r <= a + b); break;
    case OP_CLOSURE: reads = !writes && captures(proto->p[far], r); break;
    case OP_VARARG: reads = r == -1; writes = r >= a && (c == 0 || r < a + c - 1); break;
    default: reads = (op >= OP_ADDI && op <= OP_SHR && r == b) || (op >= OP_ADD && op <= OP_SHR && r == c);
  }
  return reads ? READS : writes ? OVERWRITES : PASSES;
}

/* Lua trusts that a numeric `for` holds numbers of one kind, and a constructor a table. A save may not be trusted. */
int trapline_fits(lua_State *L, int index, const Frame *frame, int list, lua_Integer first_register) {
  const Proto *proto = proto_at(index);
  char remade[256] = {0};
  int pc, n;
  if (frame->varargs > 0 && !proto->is_vararg) return 0;
  for (pc = frame->pc + 1; pc < proto->sizecode; pc++) {
    Instruction i = proto->code[pc];
    int a = GETARG_A(i);
    const TValue *value = luaH_getint(hvalue(at(list)), first_register + a);
    if (GET_OPCODE(i) == OP_NEWTABLE) remade[a] = 1;
    if (GET_OPCODE(i) == OP_SETLIST && a < frame->registers && !remade[a] && !(ttistable(value) && guard(hvalue(value)) == FREE))
      return 0;
    if (GET_OPCODE(i) == OP_FORLOOP && pc - GETARG_Bx(i) < frame->pc)
      for (n = 0; n < 3; n++)
        if (!ttisnumber(value) || ttypetag(luaH_getint(hvalue(at(list)), first_register + a + n)) != ttypetag(value)) return 0;
  }
  return 1;
}
