---@param self Thing
function on_trigger(self)
  for _, tile in ipairs(world.flood({ from = self, steps = 4 })) do
    local ring = math.max(math.abs(tile.x - self.x), math.abs(tile.y - self.y)) / world.tile_size
    if world.tile(tile.column, tile.row) == "floor" and ring < (math.random(3) < 3 and 2.5 or 1.5) then
      world.set_tile(tile.column, tile.row, "puddle")
      for _, fire in ipairs(world.find({ near = tile, size = world.tile_size, tag = "fire" })) do fire:remove() end
    end
  end
end
