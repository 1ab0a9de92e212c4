---@diagnostic disable: undefined-global, duplicate-set-field
-- luacheck: globals love arg os io collectgarbage
-- The "horde" workload on love.physics (Box2D + LuaJIT): every enemy thinks in Lua on every tick.
-- `../src/horde.rs` is the same in Trapline. Prints one JSON line.
--
--   love love-horde ENEMIES [TICKS=600]

local DT, SPEED, RADIUS, GROUP, SPACING = 1 / 60, 2, 0.2, 50, 20

local function run(args)
  local count, ticks = assert(tonumber(args[1]), "ENEMIES is a number"), tonumber(args[2] or 600)
  local P = love.physics
  P.setMeter(1)
  local world = P.newWorld(0, 0, true)
  local circle, enemy_of, enemies, hits = P.newCircleShape(RADIUS), {}, {}, 0

  local function actor(x, y)
    local body = P.newBody(world, x, y, "dynamic")
    body:setFixedRotation(true)
    local fixture = P.newFixture(body, circle)
    fixture:setGroupIndex(-1) -- actors pass through each other
    return { body = body, fixture = fixture }
  end

  local prey
  for i = 0, count - 1 do
    local group = math.floor(i / GROUP)
    local x, y = group % 10 * SPACING, math.floor(group / 10) * SPACING
    if i % GROUP == 0 then
      prey = actor(x, y)
      prey.health = 1e9
    end
    local distance = 4 + i % 5
    local enemy = actor(x + distance * math.cos(i), y + distance * math.sin(i))
    enemy.state = { prey = prey, rest = 0, clock = i % 15, push_x = 0, push_y = 0 }
    enemy_of[enemy.fixture], enemies[i + 1] = enemy, enemy
  end

  local function near(self, x, y, radius)
    local found = {}
    world:queryBoundingBox(x - radius, y - radius, x + radius, y + radius, function(fixture)
      local other = enemy_of[fixture]
      if other and other ~= self then
        local ox, oy = other.body:getPosition()
        if (ox - x) ^ 2 + (oy - y) ^ 2 <= radius * radius then found[#found + 1] = other end
      end
      return true
    end)
    return found
  end

  local function on_tick(self)
    local state = self.state
    local x, y = self.body:getPosition()
    local px, py = state.prey.body:getPosition()
    local dx, dy = px - x, py - y
    local distance = math.sqrt(dx * dx + dy * dy)
    state.clock = state.clock + 1
    state.rest = math.max(0, state.rest - 1)
    if state.clock % 15 == 0 then
      local push_x, push_y = 0, 0
      for _, other in ipairs(near(self, x, y, 1)) do
        local ox, oy = other.body:getPosition()
        push_x, push_y = push_x + x - ox, push_y + y - oy
      end
      state.push_x, state.push_y = push_x, push_y
    end
    if distance < 3 then
      dx, dy = -dy, dx
      if state.rest == 0 then
        state.rest, state.prey.health, hits = 60, state.prey.health - 1, hits + 1
      end
    end
    dx, dy = dx + state.push_x, dy + state.push_y
    local length = math.sqrt(dx * dx + dy * dy)
    self.body:setLinearVelocity(dx / length * SPEED, dy / length * SPEED)
  end

  local function tick()
    for i = 1, count do on_tick(enemies[i]) end
    world:update(DT)
  end

  tick()
  collectgarbage()
  local start = os.clock()
  for _ = 1, ticks do tick() end
  print(string.format('{"impl":"love","enemies":%d,"ticks":%d,"cpu_ms_per_tick":%.5f,"hits":%d}',
    count, ticks, (os.clock() - start) * 1e3 / ticks, hits))
end

function love.run()
  local ok, message = pcall(run, love.arg.parseGameArguments(arg))
  if not ok then io.stderr:write(tostring(message), "\n") end
  io.stdout:flush()
  os.exit(ok and 0 or 2)
end
