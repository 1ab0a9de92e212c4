local h = require("helpers")
local spawn = world.spawn

local function write(files)
  for path, text in pairs(files) do edit(path, text) end
  return reload()
end

local function refused(files, ...)
  local ok, problems = write(files)
  expect(ok):to_be(false)
  for _, part in ipairs({ ... }) do expect(problems):to_contain(part) end
end

scenario("packs load after the project, by needs and then by name", function()
  local function add(word) return ("[patch.trap.t]\nparams.order.append = ['%s']"):format(word) end
  assert(write({
    ["content/z.toml"] = "[trap.t]\n" .. add("project"),
    ["packs/a/pack.toml"] = "needs = ['c']",
    ["packs/a/content/x.toml"] = add("a"),
    ["packs/b/content/x.toml"] = add("b"),
    ["packs/c/content/x.toml"] = add("c"),
    ["packs/d/content/x.toml"] = add("d"),
  }))
  expect(spawn("t", 0, 0).params.order):to_equal({ "project", "b", "c", "a", "d" })
end)

scenario("a path and a require look in their own pack, in those that it needs, and then in the project", function()
  local files = { ["packs/top/pack.toml"] = "needs = 'mid'", ["packs/mid/pack.toml"] = "needs = 'low'" }
  local has = { [""] = "abcd", ["packs/low/"] = "abc", ["packs/mid/"] = "ab", ["packs/top/"] = "a", ["packs/other/"] = "abcd" }
  for root, letters in pairs(has) do
    for letter in letters:gmatch(".") do
      files[root .. "scripts/" .. letter .. ".lua"] = ("function on_spawn() print('%s', (require('own'))) end"):format(root)
    end
    files[root .. "scripts/own.lua"] = ("return '%s'"):format(root:sub(7, 7))
  end
  files["packs/top/content/x.toml"] = ("abcd"):gsub(".", "[trap.%0]\nscript = '%0.lua'\n")
  assert(write(files))
  for name in ("abcd"):gmatch(".") do spawn(name, 0, 0) end
  expect(h.log()):to_be("packs/top/ t, packs/mid/ m, packs/low/ l,  ")
end)

scenario("a patched path is its pack's, and an inherited one is not", function()
  assert(write({
    ["content/own.toml"] = "[trap.a]\nscript = 's.lua'\n[trap.b]\nscript = 's.lua'\n[trap.c]\nscript = 's.lua'",
    ["scripts/s.lua"] = "function on_spawn() print('project') end",
    ["packs/p/scripts/s.lua"] = "function on_spawn() print('pack') end",
    ["packs/p/content/own.toml"] = "[patch.trap.a]\nscript = 's.lua'\n[patch.trap.b]\nhidden = true\n[trap.d]\nextends = 'c'",
  }))
  for name in ("abd"):gmatch(".") do spawn(name, 0, 0) end
  expect(h.log()):to_be("pack, project, project")
end)

scenario("modules of one name remember apart, and a needed one is shared, through saves and reloads", function()
  local counter = "local n = 0 return function() n = n + 1 return n end"
  local user = "function on_spawn() print(require('count')()) end"
  assert(write({
    ["scripts/count.lua"] = counter, ["scripts/u.lua"] = user, ["content/own.toml"] = "[trap.own]\nscript = 'u.lua'",
    ["packs/a/scripts/count.lua"] = counter, ["packs/a/scripts/u.lua"] = user, ["packs/a/content/x.toml"] = "[trap.a]\nscript = 'u.lua'",
    ["packs/b/pack.toml"] = "needs = ['a']", ["packs/b/scripts/u.lua"] = user, ["packs/b/content/x.toml"] = "[trap.b]\nscript = 'u.lua'",
  }))
  for _, between in ipairs({ save_and_load, reload, save_and_load }) do
    for _, name in ipairs({ "own", "a", "b" }) do spawn(name, 0, 0) end
    between()
  end
  expect(h.log()):to_be("1, 1, 2, 2, 3, 4, 3, 5, 6")
end)

scenario("a require follows a new file that is nearer, and a change of needs", function()
  assert(write({
    ["scripts/m.lua"] = "return 'project'",
    ["packs/lib/scripts/m.lua"] = "return 'lib'",
    ["packs/p/scripts/s.lua"] = "local m = require('m') function on_reload() print(m) end",
    ["packs/p/content/x.toml"] = "[trap.t]\nscript = 's.lua'",
  }))
  spawn("t", 0, 0)
  assert(reload())
  assert(write({ ["packs/p/pack.toml"] = "needs = ['lib']" }))
  assert(write({ ["packs/p/scripts/m.lua"] = "return 'own'" }))
  expect(h.log()):to_be("project, lib, own")
  refused({ ["packs/p/scripts/m.lua"] = "error('broken')" }, "packs/p/scripts/m.lua:1")
end)

scenario("the files of a pack that is not needed are out of reach", function()
  assert(write({ ["packs/lib/scripts/m.lua"] = "" }))
  refused({ ["packs/p/content/x.toml"] = "[trap.t]\nscript = 'm.lua'" }, "packs/p/content/x.toml:2", "`needs`")
  refused({ ["packs/p/scripts/m.lua"] = "", ["packs/p/content/x.toml"] = "[trap.t]\nscript = '../../lib/scripts/m.lua'" }, "leads outside")
  edit("packs/p/content/x.toml", "[trap.t]\nscript = 's.lua'")
  edit("packs/lib/scripts/only.lua", "")
  refused({ ["packs/p/scripts/s.lua"] = "require('only')" }, "packs/p/scripts/s.lua:1", "the pack `lib` has it")
  refused({ ["packs/p/scripts/s.lua"] = "require('../../lib/scripts/only')" }, "would leave")
  refused({ ["packs/p/scripts/s.lua"] = "require('packs.lib.scripts.only')" }, "there is no file")
  refused({ ["packs/p/scripts/s.lua"] = "", ["content/own.toml"] = "[trap.u]\nscript = 'only.lua'" }, "cannot name a pack's files")
end)

scenario("a missing or circular need says which", function()
  refused({ ["packs/a/pack.toml"] = "\nneeds = ['gone']" }, "packs/a/pack.toml:2", "`a` needs the pack `gone`")
  refused({ ["packs/a/pack.toml"] = "needs = ['a']" }, "a -> a")
  refused({ ["packs/a/pack.toml"] = "needs = ['b']", ["packs/b/pack.toml"] = "needs = ['c']", ["packs/c/pack.toml"] = "needs = ['b']" }, "b -> c -> b")
  refused({ ["packs/c/pack.toml"] = "need = []" }, "did you mean `needs`")
end)

scenario("a second definition is offered a patch, and a patch of nothing the nearest name", function()
  local path = "packs/p/content/p.toml"
  refused({ [path] = "[trap.thorn]" }, path .. ":1", "`[patch.trap.thorn]`")
  refused({ [path] = "[patch.trap.thron]" }, path .. ":1", "did you mean `[patch.trap.thorn]`")
  refused({ [path] = "[patch.pickup.thorn]" }, "write `[patch.trap.thorn]`")
  refused({ [path] = "[patch.thorn]\nhidden = true" }, "[patch.KIND.NAME]")
  refused({ [path] = "[patch.tile.water]" }, "built in")
  refused({ [path] = "[patch.trap.old]\n[trap.new]\nwas = 'old'" }, "renamed, so write `[patch.trap.new]`")
end)

scenario("a mistake in a pack holds back the project's edit too", function()
  local player = spawn("player", 0, 0)
  refused({ ["content/own.toml"] = "[patch.actor.player]\nspeed = 9", ["packs/p/content/p.toml"] = "[trap" }, "packs/p/content/p.toml:1")
  expect(player.speed):to_be(4)
  assert(write({ ["packs/p/content/p.toml"] = "" }))
  expect(player.speed):to_be(9)
end)

scenario("an error in a pack's hook names its file and line", { allow_errors = true }, function()
  assert(write({ ["packs/p/content/p.toml"] = "[trap.t]\nscript = 's.lua'", ["packs/p/scripts/s.lua"] = "function on_spawn()\nerror('no') end" }))
  spawn("t", 0, 0)
  local failure = events({ type = "script_error" })[1]
  expect({ failure.file, failure.line, failure.message }):to_equal({ "packs/p/scripts/s.lua", 2, "no" })
end)

scenario("edit reaches a pack's content, scripts and manifest, and nothing else", function()
  for _, path in ipairs({ "packs/p/notes.toml", "packs/p/tests/a.lua", "packs/a.toml", "pack.toml", "packs/p/../../../content/a.toml" }) do
    expect({ path, (pcall(edit, path, "")) }):to_equal({ path, false })
  end
end)
