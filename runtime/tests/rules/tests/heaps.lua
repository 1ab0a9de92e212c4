local h = require("helpers")
local spawn = world.spawn

-- A long list of statuses is indexed and a short one is not, so the two must come to the same.
scenario("statuses do the same among many others as alone", function()
  h.define([[
    [status.idle]
    stacking = "independent"
    [status.might]
    stacking = "strongest"
    every = "4t"
    effects = [{ heal = 1 }]
    grants = ["mighty"]
    script = "might.lua"
    [status.rot]
    stacking = "independent"
    max_stacks = 2
    every = "3t"
    effects = [{ damage = 2 }]
    tags = ["curse"]
    grants = ["sick", "mighty"]
    modifiers = { speed = { add = 0.1, mul = 0.7 }, damage_taken = 1.1, max_health = { add = -9 } }
    [status.charm]
    stacking = "stack"
    blocks = ["curse"]
    modifiers = { attack = { set = 3 }, speed = 1.1 }
  ]], { might = [[
    function on_apply(self) self:set_modifier("speed", 1 + self.power / 7) end
    function before_damage(self, hit) hit.amount = hit.amount / (1 + self.power) end
  ]] })
  local pair = { spawn("player", 0, 0), spawn("player", 0, 5) }
  for _ = 1, 12 do pair[2]:apply_status("idle") end
  local function seen(who)
    local might = who:status("might")
    return {
      who.x, who.health, who.max_health, who.speed, who:stat("attack"), who:has_tag("mighty"), who:has_tag("sick"),
      might and might.power or 0, who:status("curse") ~= nil,
    }
  end
  for turn = 1, 300 do
    local what, n = math.random(8), math.random(9)
    for _, who in ipairs(pair) do
      who:move(1, 0)
      if what <= 4 then
        who:apply_status(({ "might", "might", "rot", "charm" })[what], { duration = (what == 4 and n % 2 + 1 or n) .. "t", power = n % 4 })
      elseif what == 5 then
        who:scale_speed(n / 5, { duration = "9t", key = n < 5 and "mud" or nil })
      elseif what == 6 then
        who:remove_status(n < 5 and "curse" or "mud")
      elseif what == 7 and who:status("might") then
        who:status("might").power = n
      end
    end
    if turn % 2 == 0 then wait("1t") end
    expect(seen(pair[2])):to_equal(seen(pair[1]))
  end
  assert(h.count("damaged") > 4 and h.count("status_refused") > 4)
end)

scenario("in a heap of zones each kind still takes hold and lets go on its own tick", function()
  h.define([[
    [trap.bog]
    zone = 3
    while_inside = [{ scale_speed = 0.5 }]
    [trap.tar]
    while_inside = [{ scale_speed = 0.25 }]
  ]])
  for _ = 1, 40 do spawn("bog", 0, 0) end
  local tar, player = spawn("tar", 0, 0), spawn("player", 0, 0)
  wait("1t")
  expect(player.speed):to_be(0.5)
  player:move_to(1, 0)
  wait("1t")
  expect(player.speed):to_be(2)
  player:move_to(0, 0)
  wait("1t")
  tar:remove()
  wait("1t")
  expect(player.speed):to_be(2)
  player:teleport(9, 9)
  expect(player.speed):to_be(4)
end)
