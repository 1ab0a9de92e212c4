---@diagnostic disable: undefined-global, duplicate-set-field
-- luacheck: globals love
-- Plays the stock dungeon in LOVE, and prints its events. From the checkout:
--
--   love tools/c/examples/love target/release/libtrapline_c.so
local ffi = require("ffi")
local graphics = love.graphics

local TICK, PIXELS_A_UNIT = 1 / 60, 96
local KEYS = {
  j = '{ "type": "act", "thing": %d, "name": "swing" }',
  k = '{ "type": "act", "thing": %d, "name": "roll" }',
  e = '{ "type": "use", "thing": %d }',
}

local trapline, game, player, choice
local camera, owed, textures, sounds = { x = 0, y = 0 }, 0, {}, {}

---@param arguments string[]
function love.load(arguments)
  trapline = require("trapline")(arguments[1], "tools/c/include/trapline.h")
  game = trapline.game_new(trapline.project_load(ffi.new("TraplineSource", { folder = "." })), nil, 1)
  trapline.watch(game, ".")
  graphics.setDefaultFilter("nearest")
end

---@param key string
function love.keypressed(key)
  if key == "escape" then love.event.quit() end
  if key == "return" and choice then trapline.act(game, ('{ "type": "choose", "name": "%s" }'):format(choice)) end
  if KEYS[key] and player then trapline.act(game, KEYS[key]:format(tonumber(player))) end
end

---@param sound table
local function play(sound)
  local key = tostring(sound.fingerprint)
  local file = not sounds[key] and love.filesystem.newFileData(ffi.string(sound.bytes, sound.size), "sound")
  sounds[key] = sounds[key] or love.audio.newSource(file, "static")
  local source = sounds[key]:clone()
  source:setVolume(sound.volume)
  source:setPitch(sound.pitch)
  source:play()
end

---@param less string
---@param more string
---@return integer
local function axis(less, more)
  return (love.keyboard.isDown(more) and 1 or 0) - (love.keyboard.isDown(less) and 1 or 0)
end

---@param seconds number
function love.update(seconds)
  if player then trapline.steer(game, player, axis("left", "right"), axis("up", "down")) end
  owed = math.min(owed + seconds, 0.25)
  while owed >= TICK do
    owed = owed - TICK
    trapline.step(game)
  end
  for event in trapline.events(game) do
    print(ffi.string(event.json))
    if event.sound.bytes ~= nil then play(event.sound) end
  end
  player = trapline.player(game)
  player = player ~= 0 and player or nil
  camera = player and trapline.thing(game, player) or camera
end

---@param image table
---@return table
local function texture(image)
  local key, width, height = tostring(image.fingerprint), image.width, image.height
  textures[key] = textures[key]
    or graphics.newImage(love.image.newImageData(width, height, "rgba8", ffi.string(image.rgba, 4 * width * height)))
  return textures[key]
end

---@param draw table
local function paint(draw)
  local rect, color = draw.rect, draw.color
  local x, y = rect.x + rect.width / 2, rect.y + rect.height / 2
  graphics.setColor(love.math.colorFromBytes(color[0], color[1], color[2], color[3]))
  if draw.kind == "TRAPLINE_DRAW_KIND_IMAGE" then
    local image, width, height = texture(draw.image), draw.source[2], draw.source[3]
    local part = graphics.newQuad(draw.source[0], draw.source[1], width, height, image)
    local across = rect.width / width * (draw.mirrored and -1 or 1)
    graphics.draw(image, part, x, y, math.rad(draw.degrees), across, rect.height / height, width / 2, height / 2)
  elseif draw.kind == "TRAPLINE_DRAW_KIND_BOX" then
    graphics.rectangle("fill", rect.x, rect.y, rect.width, rect.height)
  elseif draw.kind == "TRAPLINE_DRAW_KIND_CIRCLE" then
    graphics.circle("fill", x, y, rect.width / 2, 24)
  elseif draw.kind == "TRAPLINE_DRAW_KIND_TRIANGLE" then
    local at = draw.corners
    graphics.polygon("fill", at[0], at[1], at[2], at[3], at[4], at[5])
  elseif draw.kind == "TRAPLINE_DRAW_KIND_TEXT" then
    local text, font = ffi.string(draw.text), graphics.getFont()
    graphics.print(text, rect.x, rect.y, 0, rect.height / font:getHeight(), nil, draw.align * font:getWidth(text))
  elseif draw.kind == "TRAPLINE_DRAW_KIND_BUTTON" then
    choice = choice or ffi.string(draw.text)
  end
end

function love.draw()
  local width, height = graphics.getDimensions()
  local across, down = width / PIXELS_A_UNIT, height / PIXELS_A_UNIT
  local view = ffi.new("TraplineRect", camera.x - across / 2, camera.y - down / 2, across, down)
  graphics.scale(PIXELS_A_UNIT)
  graphics.translate(-view.x, -view.y)
  for draw in trapline.scene(game, view) do paint(draw) end
  graphics.origin()
  choice = nil
  for draw in trapline.overlay(game, width, height) do paint(draw) end
end
