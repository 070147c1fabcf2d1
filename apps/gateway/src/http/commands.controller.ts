import {
  type AnyAnswer,
  anyAnswerSchema,
  type BudgetChange,
  budgetChangeSchema,
  type Command,
  type Edit,
  editSchema,
  type GradeRequest,
  gradeRequestSchema,
  overturnSchema,
  type Refusal,
  type RunView,
  runViewSchema,
} from '@echelon/domain';
import { Body, Param, Post } from '@nestjs/common';
import { Actor } from '../access/caller';
import { Coordinator } from '../coordinator/coordinator';
import { Answers, V1 } from './api.decorators';
import { refusalError } from './problems';
import { RunIdPipe } from './run-id.pipe';
import { RunViews } from './run-views';

@V1('steering', 'runs/:id')
export class CommandsController {
  constructor(
    private readonly coordinator: Coordinator,
    private readonly views: RunViews,
  ) {}

  @Post('pause')
  @Answers('Pause; model calls in flight finish and are kept', runViewSchema)
  pause(@Param('id', RunIdPipe) id: string, @Actor() actor: string): Promise<RunView> {
    return this.send(id, actor, { type: 'pause' });
  }

  @Post('resume')
  @Answers('Resume', runViewSchema)
  resume(@Param('id', RunIdPipe) id: string, @Actor() actor: string): Promise<RunView> {
    return this.send(id, actor, { type: 'resume' });
  }

  @Post('cancel')
  @Answers('Cancel, and abort every step', runViewSchema)
  cancel(@Param('id', RunIdPipe) id: string, @Actor() actor: string): Promise<RunView> {
    return this.send(id, actor, { type: 'cancel' });
  }

  @Post('skip-previews')
  @Answers('Drop the previews that are not rendered yet', runViewSchema)
  skipPreviews(@Param('id', RunIdPipe) id: string, @Actor() actor: string): Promise<RunView> {
    return this.send(id, actor, { type: 'skip-previews' });
  }

  @Post('budget')
  @Answers('Set new totals; a higher one resumes a run that it paused', runViewSchema)
  async budget(
    @Param('id', RunIdPipe) id: string,
    @Actor() actor: string,
    @Body({ schema: budgetChangeSchema }) change: BudgetChange,
  ): Promise<RunView> {
    return this.answer(id, await this.coordinator.changeBudget(id, change, actor));
  }

  @Post('edits')
  @Answers('Edit a node, which makes its next version; it reopens a finished run', runViewSchema)
  edit(
    @Param('id', RunIdPipe) id: string,
    @Actor() actor: string,
    @Body({ schema: editSchema }) edit: Edit,
  ): Promise<RunView> {
    return this.send(id, actor, { type: 'edit', edit });
  }

  @Post('attention/:attentionId')
  @Answers('Answer an attention item; the fields depend on its kind', runViewSchema)
  attend(
    @Param('id', RunIdPipe) id: string,
    @Actor() actor: string,
    @Param('attentionId') attentionId: string,
    @Body({ schema: anyAnswerSchema }) answer: AnyAnswer,
  ): Promise<RunView> {
    return this.send(id, actor, { type: 'answer', attentionId, answer });
  }

  @Post('calls/:callId/overturn')
  @Answers('Replace an automatic answer with your own; its asker starts again', runViewSchema)
  overturn(
    @Param('id', RunIdPipe) id: string,
    @Actor() actor: string,
    @Param('callId') callId: string,
    @Body({ schema: overturnSchema }) { answer }: { answer: string },
  ): Promise<RunView> {
    return this.send(id, actor, { type: 'overturn', callId, answer });
  }

  @Post('calls/:callId/grade')
  @Answers(
    'Grade an automatic answer or a recommendation; yours wins over hindsight',
    runViewSchema,
  )
  grade(
    @Param('id', RunIdPipe) id: string,
    @Actor() actor: string,
    @Param('callId') callId: string,
    @Body({ schema: gradeRequestSchema }) request: GradeRequest,
  ): Promise<RunView> {
    return this.send(id, actor, { type: 'grade', callId, request });
  }

  private async send(id: string, actor: string, command: Command): Promise<RunView> {
    return this.answer(id, await this.coordinator.command(id, command, actor));
  }

  private answer(id: string, refusal: Refusal | null): Promise<RunView> {
    if (refusal) throw refusalError(refusal);
    return this.views.of(id);
  }
}
