-- How hard is the siege? Each seed is another builder, who spends their gold as it comes.
--
--   trapline sweep "builder" --seeds 50 --set trap.rat_hole.params.tougher=6,12,18

local KINDS = { "build_snapper", "build_tar", "build_brazier" }

local function the(tag)
  return world.find({ tag = tag })[1]
end

--- A point from `left` to `right` in the first, second or third corridor.
local function somewhere(left, right, corridor)
  return { left + math.random() * (right - left), 2.5 * corridor - 1.25 + math.random() }
end

--- Builds what `plan` says, where it says, until the siege is over. It is told how many traps stand.
local function defend(plan)
  local builder, grain, built = the("builder"), the("grain"), 0
  while not screen() do
    local action, site = plan(built)
    local price = world.definition(action).cost.gold
    builder:go_to(site)
    wait_until(function()
      return screen() or builder:distance_to(site) < 0.1 and builder:count("gold") >= price
    end, "3min")
    if builder:act(action) then -- not if a trap is there already
      built = built + 1
    end
  end
  measure("grain left", grain.alive and grain.charges or 0)
  measure("won", screen().title == "The grain is safe!" and 1 or 0)
end

scenario("a careful builder packs braziers round tar", { level = "siege" }, function()
  defend(function(built)
    return built % 4 == 0 and "build_tar" or "build_brazier", somewhere(11, 14, 2)
  end)
end)

scenario("a careless builder puts anything anywhere", { level = "siege" }, function()
  defend(function()
    return KINDS[math.random(#KINDS)], somewhere(2, 13, math.random(3))
  end)
end)

scenario("a trap costs gold and its spot, and a rat that it kills pays", { level = "siege" }, function()
  local builder = the("builder")
  expect(builder:act("build_snapper")):to_be(true)
  world.spawn("rat", builder.x, builder.y)
  wait("2t")
  expect(hud("gold").value):to_be(240 - 20 + 1)
  expect(select(2, builder:act("build_tar"))):to_be("blocked")
end)

scenario("the siege is lost with the last grain, and can be played again", { level = "siege" }, function()
  for _ = 1, 25 do
    world.spawn("rat", the("grain").x, the("grain").y)
  end
  expect(wait_until(screen).title):to_be("The rats have it all")
  choose("Play again")
  wait("2t")
  expect({ hud("grain").value, hud("gold").value, #world.find({ tag = "builder" }) }):to_equal({ 25, 240, 1 })
end)
