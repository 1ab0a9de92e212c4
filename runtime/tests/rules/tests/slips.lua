local h = require("helpers")
local spawn = world.spawn

local CONTENT = [[
  [actor.hawk]
  tags = ["flying"]
  stats = { attack = 1 }
  resist = { fire = 0.5 }
  yields = { gold = 1 }
  script = "s.lua"
  params = { reach = 1 }
]]

local function warnings() return h.all("message", "warning") end

scenario("a misspelt name that is made at run time gives one warning, however often it is used", function()
  h.define(CONTENT, { s = [[
    function on_tick(self)
      self:has_tag("fly" .. "ng")
      self:stat("at" .. "ack")
      self:take("gl" .. "od")
      self:damage(0, { type = "fi" .. "er" })
      self:count("ru" .. "by")
    end
    function on_interact(self) world.spawn("hawk", 0, 0, { params = { ["re" .. "ahc"] = 2 } }) end
  ]] })
  local hawk = spawn("hawk", 0, 0)
  wait("5t")
  hawk:interact()
  wait("5t")
  expect(h.all("line", "warning")):to_equal({ 2, 3, 4, 5, 6, 8 })
  for i, part in ipairs({ "`flying`?", "`attack`?", "`gold`?", "`fire`?", "`ruby`", "`reach`?" }) do
    expect(warnings()[i]):to_contain(part)
  end
end)

scenario("names that are made at run time and are right give none", function()
  h.define(CONTENT, { s = [[
    function on_tick(self)
      self:has_tag("fly" .. "ing")
      self:count("key" .. world.tick)
      self:give("key" .. world.tick)
      self:has_tag("mar" .. "ked")
    end
  ]] })
  spawn("hawk", 0, 0, { tags = { "marked" } })
  wait("5t")
  expect(warnings()):to_equal({})
end)

scenario("a call on a thing that is gone warns only from that thing's own hook", function()
  h.define(CONTENT, { s = [[
    function on_interact(self, who) who:heal(1) end
    function on_remove(self)
      self:remove()
      self:heal(1)
      self:after("1s", "later")
    end
    function later() end
  ]] })
  local hawk, other = spawn("hawk", 0, 0), spawn("player", 5, 5)
  other:remove()
  other:heal(1)
  hawk:interact(other)
  expect(warnings()):to_equal({})
  hawk:remove()
  wait("1t")
  expect(h.all("line", "warning")):to_equal({ 4, 5 })
  expect(warnings()[2]):to_contain("`after` does nothing")
end)
