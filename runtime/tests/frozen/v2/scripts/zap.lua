function apply_effect(self, target)
  target:damage(self.params.amount, { type = "fire", source = self.source })
end
