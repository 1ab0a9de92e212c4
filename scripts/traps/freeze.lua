-- The freeze trap. Leave the game running, change the duration, and save:
-- the next trap that you step on does the new thing.
--
-- Then try another line in the function, such as target:damage(10) or target:knockback(2).

---@param self Thing the trap
---@param target Thing whoever stepped on it
function apply_effect(self, target)
  target:apply_status("frozen", { duration = "5s" })
end
