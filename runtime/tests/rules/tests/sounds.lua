local h = require("helpers")

local BEEP = '[sound.beep]\nfile = ["beep.wav", "beep.wav"]\npitch = [0.5, 2]\n'

scenario("a sound comes once a firing, from the thing that fired", function()
  h.define(BEEP .. '[trap.t]\narea = 3\ncharges = 2\neffects = [{ sound = "beep" }]')
  local trap = world.spawn("t", 1, 2)
  trap:trigger()
  world.spawn("player", 2, 2)
  world.spawn("player", 3, 2)
  trap:trigger()
  expect({ h.count("sound"), h.count("sound", { name = "beep", x = 1, y = 2 }) }):to_equal({ 2, 2 })
end)

scenario("a script's sound is at its thing, even as that goes, or where it says", function()
  h.define(BEEP .. '[trap.t]\nscript = "t.lua"', { t = [[
    function on_remove(self)
      self:sound("beep")
      world.sound("beep")
      world.sound("beep", { at = { 7, 0 } })
    end
  ]] })
  world.spawn("t", 1, 0):remove()
  world.spawn("player", 4, 0)
  world.sound("beep")
  expect(h.all("x", "sound")):to_equal({ 1, 1, 7, 4 })
  expect(h.count("warning")):to_be(0)
end)

scenario("files and names are checked", function()
  h.refused('[sound.s]\nfile = "bep.wav"', "did you mean `beep.wav`?")
  h.refused('[sound.s]\nfile = "beep.mp3"', "not a WAV or Ogg file")
  h.refused("[sound.s]", "has no file")
  h.refused(BEEP .. '[level.l]\nmusic = "bep"', "did you mean `beep`?")
  edit("content/bad.wav", "RIFF....WAVE")
  edit("content/opus.ogg", "OggS" .. ("\0"):rep(23) .. "OpusHead")
  h.refused('[sound.s]\nfile = ["bad.wav", "opus.ogg"]', "cut short", "not Vorbis")
  h.define('[level.l]\nmusic = "beep.wav"')
end)
