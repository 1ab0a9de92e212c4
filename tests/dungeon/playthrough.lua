-- The whole game, made to be watched:
--
--   trapline play --test "the dungeon can be won"

local hero = require("dungeon.hero")

local function take_the_stairs(to)
  hero.go_for(hero.nearest("stairs"))
  wait("1t")
  expect(world.level):to_be(to)
end

scenario("the dungeon can be won", { level = "main" }, function()
  local player = world.find({ tag = "player" })[1]
  hero.go_for(hero.nearest("sword"))
  take_the_stairs("barracks")

  hero.strike_down(hero.nearest("captain"))
  if player:count("key") == 0 then -- it may have fallen at our feet
    hero.go_for(hero.nearest("key"))
  end
  hero.go_for(hero.nearest("locked_door"))
  take_the_stairs("gauntlet")

  for _ = 1, 3 do
    hero.strike_down(hero.nearest("crystal"))
  end
  take_the_stairs("throne")

  hero.go_for(hero.nearest("regeneration_potion"))
  hero.strike_down(hero.nearest("warden"))
  measure("health left", player.health)
  expect(wait_until(screen).title):to_be("The cellar is yours!")
  measure("seconds", world.tick / 60)

  choose("Onward")
  wait("1t")
  expect(world.level):to_be("siege")
end)
