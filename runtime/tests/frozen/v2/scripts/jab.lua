function apply_effect(self, target)
  wait("1s")
  print(self.params.word, target.name)
end
